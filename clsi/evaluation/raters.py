"""The machine beside a second human: agreement, degradation and PRMSE."""

from dataclasses import dataclass

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.metrics import Interval, Undefined


@dataclass
class Rater:
    """A second rater against the first, on the essays that both scored."""

    n: int
    qwk: float
    pearson: float
    exact_agreement: float
    adjacent_agreement: float
    machine_qwk: float
    degradation: float
    degradation_interval: Interval | None


def audit_rater(second: np.ndarray, human: np.ndarray, machine: np.ndarray, bias: float, seed: int) -> Rater:
    both = ~np.isnan(second)
    if not both.any():
        none = Undefined("no_double_scores")
        return Rater(0, none, none, none, none, none, none, None)
    second, human, machine = second[both], human[both], machine[both]
    return Rater(
        n=len(second),
        qwk=metrics.qwk(human, second),
        pearson=metrics.pearson(human, second),
        exact_agreement=metrics.agreement(human, second),
        adjacent_agreement=metrics.agreement(human, second, bias),
        machine_qwk=metrics.qwk(human, machine),
        degradation=degradation(human, second, machine),
        degradation_interval=metrics.bootstrap(degradation, human, second, machine, seed=seed),
    )


def degradation(human: np.ndarray, second: np.ndarray, machine: np.ndarray) -> float:
    """How much QWK is lost when the machine takes the second rater's place."""
    if metrics.is_constant(human):
        return Undefined("one_human_level")
    return metrics.qwk(human, second) - metrics.qwk(human, machine)


def prmse(ratings: np.ndarray, raw: np.ndarray) -> float:
    """Proportional reduction in mean squared error for the true score.

    `ratings` has a row an essay and a column a rater, with NaN where a rater gave no score.
    """
    counts, means = np.sum(~np.isnan(ratings), axis=1), np.nanmean(ratings, axis=1)
    n, total = len(raw), counts.sum()
    if total == n:
        return Undefined("no_double_scores")
    if n < 2:
        return Undefined("no_true_spread")
    error_variance = np.nansum((ratings - means[:, None]) ** 2) / (total - n)
    between_essays = counts @ (means - np.nanmean(ratings)) ** 2
    true_variance = (between_essays - (n - 1) * error_variance) / (total - counts @ counts / total)
    if true_variance < metrics.TOLERANCE:
        return Undefined("no_true_spread")
    true_error = (counts @ (means - raw) ** 2 - n * error_variance) / total
    return float(1 - true_error / true_variance)
