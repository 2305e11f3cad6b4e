"""Methods side by side on the same folds, with a paired interval for each difference in QWK."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from clsi.evaluation import metrics, within
from clsi.evaluation.metrics import Interval


@dataclass(frozen=True)
class Variant:
    """A method, with the value of the setting that is swept, if one is."""

    method: str
    setting: str | None = None
    value: int | str | None = None

    def __str__(self) -> str:
        return f"{self.method}, {self.setting} {self.value}" if self.setting else self.method

    def fields(self) -> dict[str, Any]:
        return {"method": self.method} | ({self.setting: self.value} if self.setting else {})


@dataclass
class Result:
    variant: Variant
    figures: dict[str, float]
    draws: np.ndarray  # the judged QWK in each resample; every variant gets the same resamples


@dataclass
class Comparison:
    n: int
    folds: int
    bias: float
    seed: int
    judged: str  # the figure whose differences get intervals
    results: list[Result]

    def difference(self, result: Result, other: Result) -> tuple[float, Interval | None]:
        gap = result.figures[self.judged] - other.figures[self.judged]
        return gap, metrics.percentiles(result.draws - other.draws)

    def pairs(self) -> Iterator[tuple[Result, Result]]:
        """Every two methods at the same setting, and each method's later settings against its first."""
        first_value = self.results[0].variant.value
        for a, b in combinations(self.results, 2):
            if a.variant.value == b.variant.value:
                yield a, b
            elif a.variant.method == b.variant.method and a.variant.value == first_value:
                yield b, a


def compare(
    human: np.ndarray,
    machine: dict[Variant, np.ndarray],
    prompts: np.ndarray | None,
    folds: int,
    bias: float,
    seed: int,
) -> Comparison:
    """Given several `prompts`, numbered, agreement within them is what is judged."""
    results = []
    for variant, scores in machine.items():
        figures = metrics.criteria(human, scores, bias)
        if prompts is None:
            draws = metrics.resample(metrics.qwk, human, scores, seed=seed)
        else:
            units = within.moments(prompts, human, scores)
            figures["qwk_within_prompts"] = within.qwk(units)
            figures["mean_qwk_per_prompt"] = metrics.mean_qwk(prompts, human, scores)
            draws = metrics.resample(within.qwk, units, seed=seed)
        results.append(Result(variant, figures, draws))
    return Comparison(
        len(human), folds, bias, seed, "qwk" if prompts is None else "qwk_within_prompts", results
    )
