"""What is usual among the training essays: the table of flags, and the medians that reasons quote."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.disfluency import Disfluency
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.length import OddLength, Repetition
from clsi.essays.flags.relevance import Relevance
from clsi.scales.results import Note, flag
from clsi.storage.records import stored

FLAGS: tuple[type[Flag], ...] = (OddLength, Repetition, Disfluency, Relevance)

F = TypeVar("F", bound=Flag)


@stored("norms")
@dataclass
class Norms:
    flags: list[Flag]
    medians: dict[str, float]  # of the profile

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> "Norms":
        medians = {name: float(np.median(values)) for name, values in essays.profile.items()}
        return cls([kind.fit(essays, unigrams) for kind in FLAGS], medians)

    def __getitem__(self, kind: type[F]) -> F:
        return next(one for one in self.flags if isinstance(one, kind))

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        """In the order in which the penalties are taken: the last flag's first."""
        return {code: kept for one in reversed(self.flags) for code, kept in one.kept_shares(essays).items()}

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> list[list[Note]]:
        raised = [one.notes(essays, unigrams) for one in self.flags]
        return [
            [notes[row] for notes in raised if row in notes]
            if scorable
            else [flag("not_chinese" if essays.lengths[row] else "empty")]
            for row, scorable in enumerate(essays.scorable.tolist())
        ]
