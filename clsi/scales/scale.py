"""The scale that scores lie on."""

import math
from dataclasses import dataclass, replace

import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.records import stored

_UNITS = 1000  # steps are inferred to the nearest thousandth


@stored("scale")
@dataclass(frozen=True)
class Scale:
    """Scores from `low` to `high` in steps. Grades are the numbers 1, 2, ..., named worst first."""

    low: float
    high: float
    step: float
    grades: tuple[str, ...] = ()

    @classmethod
    def infer(
        cls, scores: np.ndarray, limits: tuple[float, float] | None = None, step: float | None = None
    ) -> "Scale":
        """The narrowest, coarsest scale that holds `scores` (NaN is no score), unless told otherwise."""
        scores = scores[~np.isnan(scores)]
        low, high = (scores.min(), scores.max()) if limits is None else limits
        if not np.isfinite([low, high, step or 1]).all() or low > high or (step is not None and step <= 0):
            raise ClsiError(Message("scale.invalid"))
        if outside := scores[(scores < low) | (scores > high)].tolist():
            raise ClsiError(Message("scale.outside", score=outside[0], low=low, high=high))
        if step is None:
            step = float(np.gcd.reduce(np.rint(np.append(scores, [low, high]) * _UNITS).astype(np.int64)))
            step = step / _UNITS or 1.0
        elif step > high - low > 0:
            raise ClsiError(Message("scale.step_too_long", step=step, low=low, high=high))
        elif limits is None:  # the steps fall where most scores do, though the lowest may lie between two
            offsets, counts = np.unique((scores % step).round(6) % step, return_counts=True)
            origin = offsets[counts.argmax()]
            low = round(origin + math.floor((low - origin) / step + 1e-6) * step, 6)
        return cls(float(low), float(high), float(step))

    @classmethod
    def of_grades(cls, grades: tuple[str, ...]) -> "Scale":
        return cls(1.0, float(len(grades)), 1.0, grades)

    def narrowed(self, scores: np.ndarray) -> "Scale":
        """The part of this scale that `scores` span. A mean of two raters' marks may lie between steps."""
        below = math.floor((np.nanmin(scores) - self.low) / self.step + 1e-6)
        above = math.ceil((np.nanmax(scores) - self.low) / self.step - 1e-6)
        low, high = (round(self.low + steps * self.step, 6) for steps in (below, above))
        return replace(self, low=low, high=min(high, self.high))

    @property
    def bias(self) -> float:
        """The largest gap between two scores that still counts as agreement, by default."""
        span = self.high - self.low
        return 1.0 if span <= 10 else span / 10

    def round(self, raw: np.ndarray) -> np.ndarray:
        """The nearest scores on the scale."""
        return self.nearest_step(raw).clip(self.low, self.high).round(6) + 0.0

    def nearest_step(self, raw: np.ndarray) -> np.ndarray:
        """As if the scale had no ends. A tie goes to the even multiple of the step."""
        origin = self.low % self.step
        nearest = origin + np.rint((raw - origin) / self.step) * self.step
        return nearest.round(6) + 0.0  # adding 0.0 turns -0.0 into 0.0

    def name(self, score: float) -> str:
        """A score as a teacher writes it."""
        return self.grades[round(score) - 1] if self.grades else f"{score:g}"

    def describe(self) -> Message:
        if self.grades:
            return Message("common.plain", text=" < ".join(self.grades))
        return Message("scale.steps", low=self.low, high=self.high, step=self.step)

    def __str__(self) -> str:
        return str(self.describe())
