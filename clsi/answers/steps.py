"""A score as the steps that it has climbed, since each step may turn on something else in an answer."""

from dataclasses import dataclass

import numpy as np

from clsi.storage.records import stored

_MOST_STEPS = 20


@stored("steps")
@dataclass(frozen=True)
class Steps:
    levels: np.ndarray  # ascending scores
    steepness: float = 5.0

    @classmethod
    def fit(cls, scores: np.ndarray) -> "Steps":
        """A level at each score that was given, or at an even choice of them."""
        levels = np.unique(scores)
        chosen = np.linspace(0, len(levels) - 1, min(len(levels), _MOST_STEPS + 1))
        return cls(levels[chosen.round().astype(int)])

    def climbed(self, scores: np.ndarray) -> np.ndarray:
        """(scores, steps): how much of each step each score has climbed, from 0 to 1."""
        return ((scores[:, None] - self.levels[:-1]) / np.diff(self.levels)).clip(0, 1)

    def height(self, estimates: np.ndarray) -> np.ndarray:
        """Scores from estimates of `climbed`. A step that is surely climbed cannot make up for another."""
        chances = (1 + np.tanh(self.steepness * (estimates - 0.5) / 2)) / 2
        return self.levels[0] + chances @ np.diff(self.levels)
