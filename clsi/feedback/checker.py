"""Finding wrong characters and awkward passages."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import opencc

from clsi.errors import ClsiError
from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.fluency import awkward_spans
from clsi.feedback.results import Correction, Feedback
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.text.batches import batches
from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised
from clsi.threads import in_threads
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_BATCH = 30_000  # characters handed to a thread at a time
_PHRASE = 4  # characters on each side that settle a traditional form: 头发 is 頭髮, 发现 is 發現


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
        self.wfst, self.spelling = wfst, SpellingFinder(wfst, confusions, min_confidence)
        self.min_confidence, self.rule, self.jobs = min_confidence, rule, jobs
        self.protected = [word for word in working_copy(list(protected)).strings() if word]

    def check(self, texts: Iterable[str]) -> list[Feedback]:
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str]) -> Iterator[Feedback]:
        """The feedback on each text in turn, reading only a little ahead."""
        for batch in in_threads(self._check, batches(texts, _BATCH, lambda text: len(text) + 1), self.jobs):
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
        for finding in self.spelling.find(surveyed):
            chars[finding.start : finding.end] = code_points(finding.suggested or "")
            by_place[finding.start : finding.end] = finding.confidence
        return replace(text, chars=chars), by_place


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
