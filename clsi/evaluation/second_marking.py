"""What each budget for second marking would catch."""

from dataclasses import dataclass

import numpy as np

from clsi.evaluation.metrics import Interval, Undefined
from clsi.model.mismarking import FirstMarks, Mismarking, tolerance, within_budget
from clsi.scales.scale import Scale

BUDGETS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0)
_FOLDS = 5
_Z = 1.96


@dataclass
class Budget:
    share: float
    referred: int
    caught: float  # the share of the disagreements
    caught_interval: Interval
    caught_by_gap: float  # were the largest gaps referred instead


@dataclass
class SecondMarking:
    n: int  # essays marked twice
    disagreements: int
    tolerance: float
    budgets: list[Budget]


def cross_fitted_risks(marks: FirstMarks, scale: Scale, disagreed: np.ndarray, seed: int) -> np.ndarray:
    """Each mark's risk, by a rule that has not seen that essay's second mark."""
    if np.isnan(disagreed).all():
        return Mismarking.fit(marks, scale, disagreed).chances(marks)
    folds, risks = np.random.default_rng(seed).permutation(len(disagreed)) % _FOLDS, np.zeros(len(disagreed))
    for fold in np.unique(folds):
        rule = Mismarking.fit(marks, scale, np.where(folds == fold, np.nan, disagreed))
        risks[folds == fold] = rule.chances(marks.take(folds == fold))
    return risks


def referred(risks: np.ndarray, share: float, seed: int) -> np.ndarray:
    """Ties fall at random, since a table may be sorted by anything."""
    order, chosen = np.random.default_rng(seed).permutation(len(risks)), np.zeros(len(risks), bool)
    chosen[order] = within_budget(risks[order], share)
    return chosen


def audit_budgets(
    risks: np.ndarray, gaps: np.ndarray, disagreed: np.ndarray, scale: Scale, seed: int
) -> SecondMarking | Undefined:
    """A budget is a share of all essays. What it catches is counted among those that were marked twice."""
    twice, disputed = int(np.sum(~np.isnan(disagreed))), disagreed == 1
    if not disputed.any():
        return Undefined("no_disagreements") if twice else Undefined("no_double_scores")
    budgets, count = [], int(disputed.sum())
    for share in BUDGETS:
        chosen, by_gap = (referred(values, share, seed) for values in (risks, np.abs(gaps)))
        caught = float(chosen[disputed].mean())
        budgets.append(
            Budget(share, int(chosen.sum()), caught, wilson(caught, count), float(by_gap[disputed].mean()))
        )
    return SecondMarking(twice, count, tolerance(scale), budgets)


def wilson(share: float, n: int) -> Interval:
    """Wilson's 95% interval for a share of `n`."""
    centre, reach = share + _Z**2 / (2 * n), _Z * (share * (1 - share) / n + (_Z / (2 * n)) ** 2) ** 0.5
    return Interval(
        max((centre - reach) / (1 + _Z**2 / n), 0.0), min((centre + reach) / (1 + _Z**2 / n), 1.0)
    )
