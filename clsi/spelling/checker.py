"""Finding wrong characters and awkward passages."""

import functools
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import opencc

from clsi.compiled import in_threads
from clsi.errors import ClsiError
from clsi.spelling import MIN_CONFIDENCE
from clsi.spelling.candidates import winners
from clsi.spelling.evidence import examine
from clsi.spelling.fluency import awkward_spans
from clsi.spelling.guards import Survey, survey, working_copy
from clsi.spelling.lexicon import lexicon
from clsi.spelling.particles import FRAMES, framed
from clsi.spelling.results import Correction, Feedback
from clsi.spelling.trees import Trees, temper
from clsi.spelling.usage import Usage
from clsi.text.characters import as_text
from clsi.text.normalise import Normalised
from clsi.wfst.confusions import TABLES, Confusions, read_confusions
from clsi.wfst.transducer import Wfst

_BATCH = 30_000  # characters handed to a thread at a time
_PHRASE = 4  # characters on each side that settle a traditional form: 头发 is 頭髮, 发现 is 發現


@functools.cache
def _learned() -> tuple[Usage, Trees, dict[str, float]]:
    names = "usage", "confidence", "frames"
    usage, trees, frames = (json.loads((TABLES / f"{name}.json").read_bytes()) for name in names)
    return Usage(usage), Trees(trees), frames


@functools.cache
def _to_traditional() -> opencc.OpenCC:
    return opencc.OpenCC("s2tw")


class Checker:
    """`protected` words are never changed. `rule` is the punishment rule by which fluency is judged."""

    def __init__(
        self,
        wfst: Wfst,
        confusions: Confusions | None = None,
        min_confidence: float = MIN_CONFIDENCE,
        protected: Iterable[str] = (),
        rule: int = 2,
        jobs: int | None = None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise ClsiError(f"the least confidence must be from 0 to 1, not {min_confidence}.")
        self.wfst, self.confusions = wfst, confusions or read_confusions()
        self.min_confidence, self.rule, self.jobs = min_confidence, rule, jobs
        self.protected = [word for word in working_copy(list(protected)).strings() if word]
        self.usage, self.trees, self.frames = _learned()
        lexicon()  # read once, before any thread wants it

    def check(self, texts: Iterable[str]) -> list[Feedback]:
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str]) -> Iterator[Feedback]:
        """The feedback on each text in turn, reading only a little ahead."""
        for batch in in_threads(self._check, _batches(texts), self.jobs):
            yield from batch

    def _check(self, texts: list[str]) -> list[Feedback]:
        written = working_copy(texts)
        if not len(written.chars):
            return [Feedback(text, [], []) for text in texts]
        meant, confidences = self._mend(written)
        spans = awkward_spans(self.wfst, meant, self.rule)
        feedback = []
        for index, text in enumerate(texts):
            own = slice(*written.text_bounds[index : index + 2])
            corrections = []
            for place in np.flatnonzero(meant.chars[own] != written.chars[own]).tolist():
                offset = int(written.offsets[own][place])
                suggested = _as_writer_would(meant.chars[own], place, written.traditional[index])
                if suggested != text[offset]:
                    corrections.append(
                        Correction(offset, text[offset], suggested, float(confidences[own][place]))
                    )
            feedback.append(Feedback(_corrected(text, corrections), corrections, spans[index]))
        return feedback

    def _mend(self, text: Normalised) -> tuple[Normalised, np.ndarray]:
        """The text with the accepted substitutions made, and the confidence at each of their places."""
        chars, by_place = text.chars.copy(), np.zeros(len(text.chars))
        surveyed = survey(self.wfst, text, self.protected)
        candidates, evidence = examine(self.wfst, self.confusions, self.usage, surveyed)
        if len(candidates.places):
            confidences = temper(text, candidates.places, self.trees.probabilities(evidence))
            confidences = np.clip(confidences.round(3), 0.001, 0.999)
            accepted = winners(text, candidates, confidences, self.min_confidence)
            chosen = candidates.where(accepted)
            chosen.write(chars, chosen.places)
            by_place[chosen.places] = by_place[chosen.places + chosen.widths - 1] = confidences[accepted]
        self._settle_particles(surveyed, chars, by_place)
        return replace(text, chars=chars), by_place

    def _settle_particles(self, surveyed: Survey, chars: np.ndarray, confidences: np.ndarray) -> None:
        """Where grammar calls for a particle, keep it if it is written, and suggest it for 的."""
        listed = self.confusions.candidates("的")
        for place, name in framed(surveyed.text, surveyed.paths):
            written, meant = chr(surveyed.text.chars[place]), FRAMES[name].particle
            if written == meant:
                chars[place] = ord(written)
            elif written == "的" and meant in listed and surveyed.free[place]:
                confidence = max(self.frames[name], confidences[place] if chars[place] == ord(meant) else 0)
                chars[place] = ord(meant if confidence >= self.min_confidence else written)
                confidences[place] = confidence


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size >= _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _as_writer_would(chars: np.ndarray, place: int, traditional: bool) -> str:
    """The character at `place` of a simplified text, in the writer's script."""
    if not traditional:
        return chr(chars[place])
    start = max(place - _PHRASE, 0)
    return _to_traditional().convert(as_text(chars[start : place + _PHRASE + 1]))[place - start]


def _corrected(text: str, corrections: list[Correction]) -> str:
    chars = list(text)
    for correction in corrections:
        chars[correction.offset] = correction.suggested
    return "".join(chars)
