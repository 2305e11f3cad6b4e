"""How unlike the training essays an essay is, which widens its interval."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.profile import GROUPS
from clsi.essays.views import Measures
from clsi.storage.records import stored

_FURTHEST = 8.0  # standard deviations


@stored("novelty")
@dataclass
class Novelty:
    measures: Measures
    usual: float  # the distance within which nearly all training essays lie
    widest: float = 3.0

    @classmethod
    def fit(cls, essays: Analysis) -> Self:
        measures = replace(Measures.fit(essays, *(group.name for group in GROUPS)), furthest=_FURTHEST)
        return cls(measures, max(float(np.percentile(_distances(measures, essays), 95)), 1.0))

    def widening(self, essays: Analysis) -> np.ndarray:
        return (_distances(self.measures, essays) / self.usual).clip(1, self.widest)


def _distances(measures: Measures, essays: Analysis) -> np.ndarray:
    return np.sqrt(np.mean(measures.features(essays) ** 2, axis=1))
