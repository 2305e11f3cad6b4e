"""From the SVM's output to the training scale, and the intervals around it."""

import math
from dataclasses import dataclass

import numpy as np

from clsi.scoring.scale import Scale
from clsi.storage.records import stored

COVERAGE = 0.9
_STEEPEST = 6.0  # a model that has learned nothing must not be stretched over the whole scale
_FIT_ROUNDS = 20


@stored("calibration")
@dataclass
class Calibration:
    """score = level + slope × output, for each trait."""

    levels: np.ndarray
    slopes: np.ndarray

    @classmethod
    def fit(cls, outputs: np.ndarray, scores: np.ndarray, scales: list[Scale]) -> "Calibration":
        """From out-of-fold `outputs`: the line after which rounded scores have the human mean and spread."""
        lines = [_line(*columns) for columns in zip(outputs.T, scores.T, scales, strict=True)]
        return cls(*np.array(lines).T.copy())

    def apply(self, outputs: np.ndarray) -> np.ndarray:
        return self.levels + self.slopes * outputs


def _line(outputs: np.ndarray, scores: np.ndarray, scale: Scale) -> tuple[float, float]:
    if outputs.std() < 1e-9 or scores.std() == 0:  # nothing to go on: the commonest score
        values, counts = np.unique(scores, return_counts=True)
        return float(values[counts.argmax()]), 0.0
    level, slope = scores.mean(), min(scores.std() / outputs.std(), _STEEPEST)
    limits = 0.8 * slope, min(1.5 * slope, _STEEPEST)
    centred = outputs - outputs.mean()
    for _ in range(_FIT_ROUNDS):  # rounding and the ends of the scale change both a little
        rounded = scale.round(level + slope * centred)
        level += (scores.mean() - rounded.mean()) / 2
        slope = np.clip(slope * math.sqrt(scores.std() / max(rounded.std(), 1e-9)), *limits)
    return level - slope * outputs.mean(), slope


def conformal_margin(errors: np.ndarray, scale: Scale) -> float:
    """The distance that `COVERAGE` of unseen errors stay within, from out-of-fold errors."""
    errors = np.sort(np.abs(errors[~np.isnan(errors)]))
    rank = math.ceil((len(errors) + 1) * COVERAGE)
    return float(errors[rank - 1]) if rank <= len(errors) else scale.high - scale.low
