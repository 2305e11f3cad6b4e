"""Idioms that were strung on or sprinkled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.idioms import Idioms
from clsi.essays.features.phrases import SIZE
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.limits import excess, far_above
from clsi.essays.flags.passages import without
from clsi.scales.results import Note, flag
from clsi.storage.records import stored
from clsi.text.normalise import normalise


@stored("loose-idioms")
@dataclass
class LooseIdioms(Flag):
    """Each way of adding idioms is judged apart, since honest essays have few that stand in any one way."""

    idioms: Idioms
    rates: dict[str, float]  # by measure: idioms a character
    limits: dict[str, list[float]]  # the excess from which they earn less, earn nothing, and are flagged
    fewest: int = 4  # to be doubted
    fewest_flagged: int = 5

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        counts = {name: own for name, own in essays.profile.items() if name.startswith("idioms.")}
        rates = {name: float(own.sum() / essays.lengths.sum()) for name, own in counts.items()}
        limits = {}
        for name, own in counts.items():
            found = excess(own, rates[name] * essays.lengths)
            limits[name] = [far_above(found, *limit) for limit in ((2.0, 2.2), (2.4, 2.7), (3.8, 4.0))]
        return cls(Idioms(), rates, limits)

    def _levels(self, essays: Analysis) -> np.ndarray:
        """0 up to the first limit, 1 at the second and 2 from the third."""
        levels = np.zeros(len(essays))
        for name, rate in self.rates.items():
            counts = essays.profile[name]
            level = np.interp(excess(counts, rate * essays.lengths), self.limits[name], [0, 1, 2])
            levels = np.maximum(levels, level * (counts >= self.fewest))
        return levels

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        rows = (self._levels(essays) >= 2) & (essays.profile["idioms.any"] >= self.fewest_flagged)
        return {row: flag("idiom_stuffing", "loose_idioms") for row in np.flatnonzero(rows).tolist()}

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        return self._spans([essays.texts[row]], with_marks=False)[0]

    def doubts(self, essays: Analysis) -> dict[str, np.ndarray]:
        return {"loose_idioms": self._levels(essays).clip(max=1)}

    def plain(self, texts: list[str]) -> list[str]:
        return list(map(without, texts, self._spans(texts, with_marks=True)))

    def _spans(self, texts: list[str], with_marks: bool) -> list[list[tuple[int, int]]]:
        """Of the loose idioms. `with_marks`, one that is a whole clause has a mark beside it too."""
        text, found = normalise(texts), [list[tuple[int, int]]() for _ in texts]
        starts, ways = self.idioms.find(text)
        starts, whole = starts[ways["loose"]], ways["alone"][ways["loose"]] & with_marks
        rows = np.searchsorted(text.text_bounds, starts, "right") - 1
        for start, row, alone in zip(starts, rows, whole, strict=True):
            joined = alone and start > text.text_bounds[row] and chr(text.chars[start - 1]) in "，、"
            end = min(start + SIZE + (alone and not joined), text.text_bounds[row + 1])
            found[row].append((int(text.offsets[start - joined]), int(text.offsets[end - 1]) + 1))
        return found
