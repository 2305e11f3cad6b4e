"""The learned parts together, and their files."""

import functools
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from clsi.encoders.characters import Reading
from clsi.feedback.grammar.learners.evidence import Evidence, Examiner
from clsi.feedback.grammar.learners.proposals import Precedents, Proposal, Proposer
from clsi.feedback.grammar.learners.ranker import Ranker
from clsi.feedback.grammar.learners.tagger import Tagger
from clsi.feedback.grammar.learners.vocabulary import TaggerVocabulary
from clsi.feedback.grammar.learners.weights import load_weights, save_weights
from clsi.feedback.spelling.guards import Survey
from clsi.text.passages import passage_bounds
from clsi.wfst.transducer import Wfst

WEIGHTS = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Detector:
    vocabulary: TaggerVocabulary
    precedents: Precedents
    tagger: Tagger
    ranker: Ranker
    head: Tagger | None = None  # a second tagger, which reads the encoder's states too
    second: Tagger | None = None  # a third, whose chances are averaged with the head's

    def examine(
        self, wfst: Wfst, surveyed: Survey, reading: Reading | None = None
    ) -> tuple[list[Proposal], Evidence]:
        inputs = self.vocabulary.inputs(surveyed.text, surveyed.paths)
        passages = passage_bounds(surveyed.text)
        tags = {"tagger": self.tagger.tag(inputs, passages)}
        if self.head and reading:
            heads = [own.tag(inputs, passages, reading.states) for own in (self.head, self.second) if own]
            tags["head"] = heads[0]._replace(chances=np.mean([own.chances for own in heads], axis=0))
        proposals = Proposer(surveyed, [*tags.values()], self.vocabulary, self.precedents).proposals(reading)
        if not proposals:
            return [], {}
        examiner = Examiner(surveyed, proposals, self.vocabulary)
        evidence = examiner.from_edits(self.precedents) | examiner.from_lm(wfst)
        for source, own in tags.items():
            evidence |= {f"{source} {name}": column for name, column in examiner.from_tags(own).items()}
        return proposals, evidence | (examiner.from_reading(reading) if reading else {})

    def save(self, folder: Path) -> None:
        """Write encoder.npz if there is a head, and else base.npz, which both need."""
        facts: dict[str, Any] = {"evidence": self.ranker.names}
        if not self.head:
            facts |= {"vocabulary": asdict(self.vocabulary), "precedents": self.precedents}
        networks = {"tagger": (self.head or self.tagger).weights, "ranker": self.ranker.weights}
        save_weights(folder / ("encoder.npz" if self.head else "base.npz"), networks, facts)


@functools.cache
def load_detector(folder: Path, encoded: bool) -> Detector:
    networks, facts = load_weights(folder / ("encoder.npz" if encoded else "base.npz"))
    tagger, ranker = Tagger(networks["tagger"]), Ranker(facts["evidence"], networks["ranker"])
    if encoded:
        base, own = load_detector(folder, False), load_weights(folder / "second.npz")[0]["tagger"]
        return replace(base, ranker=ranker, head=tagger, second=Tagger({**base.tagger.weights, **own}))
    return Detector(TaggerVocabulary(**facts["vocabulary"]), facts["precedents"], tagger, ranker)
