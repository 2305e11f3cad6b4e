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
        found[column] = _among(~np.isnan(human + raw), validation, human, scale.round(raw))
    return found


def beside_raters(scale: Scale, validation: Validation) -> dict[str, tuple[Agreement, Agreement] | None]:
    """By other rater: their agreement with the first, and the model's on the texts that both marked."""
    human, raw = validation.human[:, 0], validation.raw[:, 0]
    found = {}
    for column, other in validation.raters.items():
        both = ~np.isnan(human + raw + other)
        people, machine = (_among(both, validation, human, marks) for marks in (other, scale.round(raw)))
        found[column] = (people, machine) if people and machine else None
    return found


def _among(
    rows: np.ndarray, validation: Validation, human: np.ndarray, other: np.ndarray
) -> Agreement | None:
    if not rows.any():
        return None
    prompts = within.shared_prompts(np.array(validation.prompts)[rows]) if validation.prompts else None
    return _agreement(human[rows], other[rows], prompts)


def _agreement(human: np.ndarray, machine: np.ndarray, prompts: np.ndarray | None) -> Agreement:
    pooled = Kappa(metrics.qwk(human, machine), metrics.bootstrap(metrics.qwk, human, machine), len(human))
    if prompts is None:
        return Agreement(pooled, None)
    units = within.moments(prompts, human, machine)
    inside = Kappa(within.qwk(units), metrics.bootstrap(within.qwk, units), within.count(units))
    return Agreement(pooled, inside)
