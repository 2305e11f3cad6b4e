"""Essays whose line breaks were lost on the way."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.scales.results import Note, flag
from clsi.storage.records import stored


@stored("lost-paragraphs")
@dataclass
class LostParagraphs(Flag):
    unbroken: float  # the share of training essays that are one paragraph
    shortest: float  # a shorter essay may well be one
    names: list[str]  # the measures of paragraphs
    lines: np.ndarray  # for each, the slope and intercept that foretell it from the log of the length
    rare: float = 0.03  # where fewer training essays than this are one paragraph, one such essay is a sign
    common: float = 0.5  # up to this many, a whole batch of them is
    fewest_for_a_batch: int = 5
    most_of_a_batch: float = 0.9

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        names = [name for name in essays.profile if name.startswith("paragraphs.")]
        sizes = np.column_stack([essays.profile["length.characters"], np.ones(len(essays))])
        measures = np.column_stack([essays.profile[name] for name in names])
        lines = np.linalg.lstsq(sizes, measures, rcond=1e-4)[0]
        unbroken = (np.sum(essays.profile["paragraphs.count"] == 0) + 0.5) / (len(essays) + 1)
        return cls(float(unbroken), 0.5 * float(np.median(essays.lengths)), names, lines.T.copy())

    def alone(self) -> Self:
        return replace(self, common=self.rare)

    def _lost(self, essays: Analysis) -> np.ndarray:
        long = essays.lengths >= self.shortest
        unbroken = long & (essays.lines == 1)
        whole_batch = unbroken.sum() >= max(self.fewest_for_a_batch, self.most_of_a_batch * long.sum())
        return unbroken & (self.unbroken < (self.common if whole_batch else self.rare))

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        return {row: flag("no_paragraphs") for row in np.flatnonzero(self._lost(essays)).tolist()}

    def as_scored(self, essays: Analysis) -> Analysis:
        lost, sizes = self._lost(essays), essays.profile["length.characters"]
        usual = {
            name: np.where(lost, slope * sizes + intercept, essays.profile[name])
            for name, (slope, intercept) in zip(self.names, self.lines, strict=True)
        }
        return replace(essays, profile=essays.profile | usual, lines=np.where(lost, 0, essays.lines))
