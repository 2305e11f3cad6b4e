"""Write the weights that find learners' errors: base.npz and encoder.npz.

python training/learners/train.py [--leave-out 1] [--encoded 2 3 4]

No part learns from the folds that are left out. The first of the others is kept from a trial tagger, so that
the ranker can learn how far a tagger deserves trust on new essays. The tagger then learns that fold too.
"""

import argparse
import functools
import random
import sys
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import torch
from corpora import likeness_weights, passages_of, ranker_texts, tagger_lines
from network import Lessons, Network, lessons_of, teach
from pretraining import Corpus, pretrain
from ranking import Sample, count_precedents, fit_ranker, outcomes_of
from spoiling import Spoiler
from tagged import Essay, essays_of, joined, read_tocfl

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))

from common import SHARED
from edits import held_out_lm

from clsi.encoders.characters import CharacterEncoder, Reading
from clsi.feedback.grammar.learners.detector import WEIGHTS, Detector
from clsi.feedback.grammar.learners.ranker import Ranker
from clsi.feedback.grammar.learners.tagger import RIGHT, Tagger, Weights
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary
from clsi.feedback.grammar.learners.weights import load_weights, save_weights
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.text.batches import batches
from clsi.text.characters import as_text
from clsi.wfst.files import open_lm
from clsi.wfst.transducer import Wfst

FOLDS = (1, 2, 3, 4, 5)
PROJECTED = 128
_HARD_PIECES = 50
_SENTENCES_AN_ESSAY = 14
_ENCODED_ONE_IN = 24  # of the edited texts: the encoder is slow


class Trainer:
    """Each network is kept in `work` once taught, so a run that was stopped goes on from there."""

    def __init__(self, shared: Path, lm: Path, folds: list[int], work: Path) -> None:
        self.shared, self.wfst, self.folds = shared, open_lm(lm), folds
        self.work = work / "".join(map(str, folds))
        self.work.mkdir(parents=True, exist_ok=True)
        self.trial, self.taught = read_tocfl(shared, folds[:1]), read_tocfl(shared, folds[1:])
        path = self.work / "pretrained.npz"
        if not path.exists():
            vocabulary, network = pretrain(self.wfst, self.corpus, self.taught)
            save_weights(path, {"tagger": network.arrays()}, asdict(vocabulary))
        networks, vocabulary = load_weights(path)
        self.pretrained, self.vocabulary = networks["tagger"], TaggerVocabulary(**vocabulary)

    @functools.cached_property
    def corpus(self) -> Corpus:
        passages = passages_of(tagger_lines(self.shared))
        return Corpus(passages, likeness_weights(passages, self.taught))

    @functools.cached_property
    def spoiler(self) -> Spoiler:
        return Spoiler(self.wfst, self.vocabulary, self.taught, seed=1)

    @functools.cached_property
    def edited(self) -> list[Essay]:
        """Edited text that neither the LM nor the tagger has seen, in pieces as long as essays."""
        blocks = essays_of(working_copy(ranker_texts(self.shared)))
        return [piece for block in blocks for piece in batches(block, _SENTENCES_AN_ESSAY)]

    def base(self) -> tuple[Detector, Detector]:
        """The trial detector, and the one to save."""
        first = self._kept("trial", lambda: self._tune(self.pretrained, lambda: self.taught, 3, 2e-3))
        trial = Detector(self.vocabulary, count_precedents(self.taught), first, Ranker([], {}))
        trial = replace(trial, ranker=fit_ranker(self.samples(trial, None)))
        last = self._kept("tagger", lambda: self._tune(first.weights, self._revision(self.taught), 2, 1e-3))
        return trial, replace(trial, tagger=last, precedents=count_precedents(self.trial + self.taught))

    def encoded(self, trial: Detector, base: Detector, folds: list[int]) -> Detector:
        """`base` with a head that learns from the encoder's states for the essays of `folds`."""
        encoder, name = CharacterEncoder(), "".join(map(str, folds))
        taught = read_tocfl(self.shared, [fold for fold in folds if fold in self.folds[1:]])
        first = self._kept(
            f"trial-head-{name}", lambda: self._tune_head(encoder, self.pretrained, lambda: taught, 4, 2e-3)
        )
        ranker = fit_ranker(self.samples(replace(trial, head=first), encoder))
        last = self._kept(
            f"head-{name}", lambda: self._tune_head(encoder, first.weights, self._revision(taught), 2, 1e-3)
        )
        return replace(base, head=self.calmed(encoder, base, last, taught, name), ranker=ranker)

    def calmed(
        self, encoder: CharacterEncoder, base: Detector, head: Tagger, taught: list[Essay], name: str
    ) -> Tagger:
        """The head has read nothing but learners. Show it the edited text that looks most like errors."""

        def essays() -> list[Essay]:
            pieces = [piece for number, piece in enumerate(self.edited) if number % _ENCODED_ONE_IN]
            lessons, bounds = lessons_of(self.wfst, self.vocabulary, pieces), joined(pieces)[0].text_bounds
            suspect = 1 - base.tagger.tag(lessons.inputs, lessons.passages).chances[:, RIGHT]
            rates = np.add.reduceat(suspect, bounds[:-1]) / (np.diff(bounds) + 100)
            hardest = [pieces[index] for index in np.argsort(-rates)[:_HARD_PIECES]]
            return random.Random(0).sample(self.trial + taught, len(self.trial)) + 2 * hardest

        return self._kept(
            f"calm-head-{name}", lambda: self._tune_head(encoder, head.weights, essays, 1, 4e-4)
        )

    def samples(self, trial: Detector, encoder: CharacterEncoder | None) -> list[Sample]:
        """The trial fold as essays, and as lone sentences under the starter LM; then edited text."""
        edited = self.edited[:: _ENCODED_ONE_IN if encoder else 1]
        sentences = [[sentence] for essay in self.trial for sentence in essay]
        essays_read, edited_read = (encoder and encoder.read(joined(own)[0]) for own in (self.trial, edited))
        return [
            _sample(trial, self.wfst, self.trial, essays_read),
            _sample(trial, open_lm(None), sentences, essays_read),
            _sample(trial, self.wfst, edited, edited_read)._replace(weight=6 if encoder else 1),
        ]

    def _kept(self, name: str, make: Callable[[], Weights]) -> Tagger:
        path = self.work / f"{name}.npz"
        if not path.exists():
            torch.manual_seed(0)
            save_weights(path, {"tagger": make()}, None)
        return Tagger(load_weights(path)[0]["tagger"])

    def _revision(self, taught: list[Essay]) -> Callable[[], list[Essay]]:
        """The trial fold, among as many essays that the trial tagger has seen."""
        chance = random.Random(0)
        return lambda: self.trial + chance.sample(taught, min(len(self.trial), len(taught)))

    def _tune(self, start: Weights, essays: Callable[[], list[Essay]], rounds: int, rate: float) -> Weights:
        """Edited text stays in the mixture, or the tagger would expect errors in learners' style alone."""

        def lessons() -> Lessons:
            own = essays()
            spoilt = self.spoiler.spoil(
                self.corpus.draw(3 * len(own) // 2, self.spoiler.chance), (0, 1, 1, 2)
            )
            return lessons_of(self.wfst, self.vocabulary, own + spoilt)

        network = Network(self.vocabulary).start_from(start)
        teach(network, lessons, rounds, rate, dropout=0.12)
        return network.arrays()

    def _tune_head(
        self,
        encoder: CharacterEncoder,
        start: Weights,
        essays: Callable[[], list[Essay]],
        rounds: int,
        rate: float,
    ) -> Weights:
        own = essays()
        states = encoder.read(joined(own)[0]).states
        lessons = lessons_of(self.wfst, self.vocabulary, own)._replace(states=states.reshape(len(states), -1))
        network = Network(self.vocabulary, lessons.states[::20].astype(np.float32), PROJECTED).start_from(
            start
        )
        teach(network, lambda: lessons, rounds, rate, dropout=0.25, size=1024)
        return network.arrays()


def _sample(detector: Detector, wfst: Wfst, essays: list[Essay], reading: Reading | None) -> Sample:
    text, errors = joined(essays)
    proposals, evidence = detector.examine(wfst, survey(wfst, text), reading)
    return Sample(proposals, evidence, outcomes_of(as_text(text.chars), proposals, errors))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    folds = {"type": int, "nargs": "*", "choices": FOLDS, "metavar": "FOLD"}
    parser.add_argument("--leave-out", **folds, default=[1], help="folds that nothing learns from")
    parser.add_argument("--encoded", **folds, default=[2, 3, 4], help="folds that the encoder reads")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    parser.add_argument("--work", type=Path, default=Path("build/learners"))
    options = parser.parse_args()
    kept = [fold for fold in FOLDS if fold not in options.leave_out]
    if len(kept) < 2:
        parser.error("keep two folds or more: one for the ranker, and the rest for the tagger")
    if options.encoded and not {kept[0]} < set(options.encoded) <= set(kept):
        parser.error(f"--encoded takes fold {kept[0]} and others that are not left out")
    torch.set_flush_denormal(True)
    options.output.mkdir(parents=True, exist_ok=True)
    trainer = Trainer(SHARED, held_out_lm(), kept, options.work)
    trial, base = trainer.base()
    base.save(options.output)
    if options.encoded:
        trainer.encoded(trial, base, options.encoded).save(options.output)


if __name__ == "__main__":
    main()
