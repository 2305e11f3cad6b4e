"""From a grader's own numbers to scores with the mean and spread of the teacher's."""

from dataclasses import dataclass

import numpy as np

from clsi.storage.records import stored

_BEND = 1.2  # how much the ends of the scale are flattened: past full marks, a better answer earns no more
_WIDENING = 1.05  # rounding and clipping take a little of the spread away
_MOST_STRETCH = 4.0  # a grader that hardly tells answers apart must not have its noise blown up further


@stored("answer-calibration")
@dataclass(frozen=True)
class Calibration:
    """An S-shaped curve: `offset + height * tanh(steepness * (estimate - centre))`."""

    centre: float
    steepness: float
    offset: float
    height: float

    @classmethod
    def fit(cls, held_out: np.ndarray, scores: np.ndarray, unmarked: np.ndarray) -> "Calibration":
        """`held_out` estimates `scores` without having seen them; `unmarked` adds to the spread."""
        everyone = np.concatenate([held_out, unmarked])
        stretch = scores.std() / np.clip(everyone.std(), scores.std() / _MOST_STRETCH, scores.std())
        middle = (scores.min() + scores.max()) / 2
        centre = held_out.mean() + (middle - scores.mean()) / stretch
        steepness = _BEND * stretch / np.ptp(scores)
        bent = np.tanh(steepness * (everyone - centre))
        height = _WIDENING * stretch * (everyone.std() / bent.std() if bent.std() > 1e-6 else 1 / steepness)
        return cls(centre, steepness, scores.mean() - height * bent[: len(scores)].mean(), height)

    def __call__(self, estimates: np.ndarray) -> np.ndarray:
        return self.offset + self.height * np.tanh(self.steepness * (estimates - self.centre))
