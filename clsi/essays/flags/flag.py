"""What a flag consists of."""

from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.scales.results import Note


class Flag:
    """A stored record of what is usual among the training essays, and how far an essay may stray."""

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        return cls()

    def alone(self) -> Self:
        """The flag as it judges an essay with no batch around it."""
        return self

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        """By row, the essays that are flagged."""
        raise NotImplementedError

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        """What a flagged essay's flag is about. Nothing, where that is the whole essay."""
        return []

    def as_scored(self, essays: Analysis) -> Analysis:
        """The essays with anything that this flag distrusts set aside."""
        return essays

    def doubts(self, essays: Analysis) -> dict[str, np.ndarray]:
        """By reason, the share that an essay forfeits of what it gains over its `plain` text."""
        return {}

    def plain(self, texts: list[str]) -> list[str]:
        """The texts without what this flag doubts."""
        return texts

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        """For each penalty, the share that an essay keeps of its marks above the lowest score."""
        return {}
