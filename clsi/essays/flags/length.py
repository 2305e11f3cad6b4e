"""Essays that are far shorter or longer than the training essays, or that repeat themselves."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.scales.results import Note, flag
from clsi.storage.records import stored

_SHORT, _LONG = 0.6, 1.6  # times the 3rd and the 98th percentile of the training lengths
_LAYOUT = 5  # a line break and an indent do not end a span


def _too_short(essays: Analysis, row: int, wording: str, usual: int) -> Note:
    """Repeats count once, so the length of an essay that has some is not the one that a reader sees."""
    wording = "little_own" if essays.repeated[row] else wording
    return flag("too_short", wording, length=int(essays.lengths[row]), usual=usual)


@stored("odd-length")
@dataclass
class OddLength(Flag):
    shortest: float
    longest: float
    usual: int

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        short, long = np.percentile(essays.lengths, [3, 98])
        usual = round(np.exp(np.median(essays.profile["length.characters"])))
        return cls(_SHORT * float(short), _LONG * float(long), usual)

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        return {
            row: _too_short(essays, row, "too_short", self.usual)
            if length < self.usual
            else flag("too_long", length=length, usual=self.usual)
            for row, length in enumerate(essays.lengths.tolist())
            if not self.shortest <= length <= self.longest
        }

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        return {"too_short": np.minimum(essays.lengths / self.shortest, 1)}


@dataclass
class ShortForTheClass(Flag):
    """Where there are no training essays, beside the median of the batch."""

    share: float = 0.35
    fewest_essays: int = 4

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        if essays.scorable.sum() < self.fewest_essays:
            return {}
        usual = round(np.median(essays.lengths[essays.scorable]))
        return {
            row: _too_short(essays, row, "short_in_class", usual)
            for row, length in enumerate(essays.lengths.tolist())
            if length < self.share * usual
        }


@stored("repetition")
@dataclass
class Repetition(Flag):
    most: float = 0.15  # the share of repeated text that is allowed

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        rows = np.flatnonzero(essays.repeated > self.most).tolist()
        return {row: flag("repeated_text", share=essays.repeated[row]) for row in rows}

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        offsets = essays.repeats.take(np.array([row])).ids
        runs = np.split(offsets, np.flatnonzero(np.diff(offsets) > _LAYOUT) + 1)
        return [(int(run[0]), int(run[-1]) + 1) for run in runs]
