"""How well a model agreed with the marks in its own cross-validation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.evaluation import metrics, within
from clsi.evaluation.metrics import Interval
from clsi.model.validation import Validation
from clsi.scales.scale import Scale


class Kappa(NamedTuple):
    value: float
    interval: Interval | None
    n: int


@dataclass
class Agreement:
    pooled: Kappa
    within_prompts: Kappa | None  # None unless there are several prompts

    @property
    def judged(self) -> Kappa:
        return self.within_prompts or self.pooled


def cross_validated(scales: dict[str, Scale], validation: Validation) -> dict[str, Agreement | None]:
    """By score column. None where no text could be cross-validated."""
    found: dict[str, Agreement | None] = dict.fromkeys(scales)
    for (column, scale), human, raw in zip(scales.items(), validation.human.T, validation.raw.T, strict=True):
        scored = ~np.isnan(human + raw)
        if scored.any():
            prompts = (
                within.shared_prompts(np.array(validation.prompts)[scored]) if validation.prompts else None
            )
            found[column] = _agreement(human[scored], scale.round(raw[scored]), prompts)
    return found


def _agreement(human: np.ndarray, machine: np.ndarray, prompts: np.ndarray | None) -> Agreement:
    pooled = Kappa(metrics.qwk(human, machine), metrics.bootstrap(metrics.qwk, human, machine), len(human))
    if prompts is None:
        return Agreement(pooled, None)
    units = within.moments(prompts, human, machine)
    inside = Kappa(within.qwk(units), metrics.bootstrap(within.qwk, units), within.count(units))
    return Agreement(pooled, inside)
