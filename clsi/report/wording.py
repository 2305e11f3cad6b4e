"""Figures, reasons and statuses in words, in one language."""

import math
from dataclasses import dataclass, field
from typing import Any

from clsi.evaluation.metrics import Interval
from clsi.messages import language, render, translated
from clsi.scales.results import Estimate
from clsi.scales.scale import Scale


@dataclass(frozen=True)
class Wording:
    lang: str = field(default_factory=language)

    def __call__(self, key: str, /, **parameters: Any) -> str:
        return render(self.lang, key, parameters)

    def text(self, value: Any) -> str:
        """A message or a list in this language, or a user's own text as it is."""
        return str(translated(value, self.lang))

    def term(self, code: str) -> str:
        return self(f"terms.{code}")

    def figure(self, value: float, style: str = "z.3f") -> str:
        if not math.isnan(value):
            return format(value, style)
        undefined, reason = self.term("undefined"), getattr(value, "reason", None)
        return self("common.labelled", label=undefined, text=self.term(reason)) if reason else undefined

    def share(self, value: float) -> str:
        return self.figure(value, ".1%")

    def interval(self, interval: Interval | None, style: str = "z.3f") -> str:
        return self.between(format(interval.low, style), format(interval.high, style)) if interval else ""

    def between(self, low: str, high: str) -> str:
        return self("common.range", low=low, high=high)

    def essays(self, count: int) -> str:
        return self("common.essays", count=count)

    def score_range(self, estimate: Estimate, scale: Scale) -> str:
        """A score's interval, as a teacher would read it."""
        digits = 1 if scale.step >= 0.5 else 2
        ends = max(estimate.low, min(scale.low, estimate.score)), min(estimate.high, scale.high)
        low, high = (scale.name(end if scale.grades else round(end, digits)) for end in ends)
        return low if low == high else self.between(low, high)
