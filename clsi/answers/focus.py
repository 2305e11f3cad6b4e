"""Likeness in what the marks turn on: each feature weighs as much as it correlates with them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clsi.answers.likeness import Features, Likeness
from clsi.storage.records import stored


@stored("focus")
@dataclass(frozen=True)
class Focus:
    factors: list[np.ndarray]  # for each view, one a feature
    likeness: Likeness
    share: float = 0.6  # of the whole likeness

    @classmethod
    def fit(cls, marked: Features, emphases: list[Any], signal: np.ndarray) -> "Focus":
        """`signal` has a number for each marked answer. The correlations replace the views' `emphases`."""
        factors = [
            np.abs(correlations(view, signal)) / emphasis
            for view, emphasis in zip(marked.views, emphases, strict=True)
        ]
        return cls(factors, Likeness.fit(marked.scaled(factors)))

    def blend(self, plain: np.ndarray, these: Features, those: Features) -> np.ndarray:
        """`plain` is the likeness of the same answers without a focus."""
        focused = self.likeness(these.scaled(self.factors), those.scaled(self.factors))
        return (1 - self.share) * plain + self.share * focused


def correlations(view: Any, signal: np.ndarray) -> np.ndarray:
    """Pearson's r between `signal` and each column of a sparse or dense array; 0 where either is constant."""
    if signal.std() < 1e-9:
        return np.zeros(view.shape[1])
    spreads = (view**2).mean(axis=0) - view.mean(axis=0) ** 2
    covariances = view.T @ (signal - signal.mean()) / (signal.std() * len(signal))
    return covariances / np.sqrt(np.where(spreads > 1e-9, spreads, np.inf))
