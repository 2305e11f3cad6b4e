"""From a method's own numbers to the training scale, and the intervals around it."""

import math
from dataclasses import dataclass

import numpy as np

from clsi.scales.scale import Scale
from clsi.storage.records import stored

COVERAGE = 0.9
_STEEPEST = 6.0  # a model that has learned nothing must not be stretched over the whole scale
_FIT_ROUNDS = 20
_SURE = 1.645  # standard errors: 95%, one-sided
_LEAST_SHARE = 0.1  # keeps the essays in order, and adds about 1% to the squared error
_BEND = 1.2  # how much the ends of the scale are flattened: past full marks, a better answer earns no more
_WIDENING = 1.05  # rounding and clipping take a little of the spread away
_MOST_STRETCH = 4.0  # a grader that hardly tells answers apart must not have its noise blown up further


@stored("linear-calibration")
@dataclass
class LinearCalibration:
    """score = level + slope × output, for each trait."""

    levels: np.ndarray
    slopes: np.ndarray

    @classmethod
    def fit(
        cls, outputs: np.ndarray, scores: np.ndarray, scales: list[Scale], safe: bool = False
    ) -> "LinearCalibration":
        """From out-of-fold `outputs`: the line after which rounded scores have the human mean and spread.

        A `safe` line stretches them only as far as the evidence allows.
        """
        lines = [_line(*columns, safe) for columns in zip(outputs.T, scores.T, scales, strict=True)]
        return cls(*np.array(lines).T.copy())

    def apply(self, outputs: np.ndarray) -> np.ndarray:
        return self.levels + self.slopes * outputs


def safe_share(outputs: np.ndarray, scores: np.ndarray) -> float:
    """The share s of the human spread that the evidence allows.

    With correlation r the squared error is 1 + s² - 2rs variances: least at s = r, and worse than the
    average's past 2r. So s stays under twice the lowest likely r, and under 1.5 times the r that was found.
    """
    found = float(np.corrcoef(outputs, scores)[0, 1].clip(-0.999, 0.999))
    lowest = math.tanh(math.atanh(found) - _SURE / math.sqrt(max(len(scores) - 3, 1)))
    return max(min(2 * lowest, 1.5 * found), _LEAST_SHARE)


def _line(outputs: np.ndarray, scores: np.ndarray, scale: Scale, safe: bool) -> tuple[float, float]:
    if outputs.std() < 1e-9 or scores.std() == 0:  # nothing to go on: the commonest score
        values, counts = np.unique(scores, return_counts=True)
        return float(values[counts.argmax()]), 0.0
    level, slope = scores.mean(), min(scores.std() / outputs.std(), _STEEPEST)
    if safe and (share := safe_share(outputs, scores)) < 1:
        slope = min(share * scores.std() / outputs.std(), _STEEPEST)
        return level - slope * outputs.mean(), slope
    limits = 0.8 * slope, min(1.5 * slope, _STEEPEST)
    centred = outputs - outputs.mean()
    for _ in range(_FIT_ROUNDS):  # rounding and the ends of the scale change both a little
        rounded = scale.round(level + slope * centred)
        level += (scores.mean() - rounded.mean()) / 2
        slope = np.clip(slope * math.sqrt(scores.std() / max(rounded.std(), 1e-9)), *limits)
    return level - slope * outputs.mean(), slope


@stored("curve-calibration")
@dataclass(frozen=True)
class CurveCalibration:
    """An S-shaped curve: `offset + height * tanh(steepness * (estimate - centre))`."""

    centre: float
    steepness: float
    offset: float
    height: float

    @classmethod
    def fit(cls, held_out: np.ndarray, scores: np.ndarray, unmarked: np.ndarray) -> "CurveCalibration":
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


def conformal_margin(errors: np.ndarray, scale: Scale) -> float:
    """The distance that `COVERAGE` of unseen errors stay within, from out-of-fold errors."""
    errors = np.sort(np.abs(errors[~np.isnan(errors)]))
    rank = math.ceil((len(errors) + 1) * COVERAGE)
    return float(errors[rank - 1]) if rank <= len(errors) else scale.high - scale.low
