"""Where a group's gap comes from, and how much of it can reach the final marks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.metrics import Interval, Undefined

BUDGET = 0.2


@dataclass
class Gap:
    """`expected` and `added` make up the DSM, and `aspects` make up `added`."""

    expected: float  # of any scorer that follows people this closely, for a group with this mean
    added: float
    added_interval: Interval | None
    aspects: dict[str, float]
    referred: float  # the share of the group, under a budget of `BUDGET`
    if_machine_prevails: float  # the gap in the final marks, if each second rater gave the machine's score
    with_second_marks: float  # the same with the second marks that there are


def split_gaps(
    group: np.ndarray,
    human: np.ndarray,
    machine: np.ndarray,
    raw: np.ndarray,
    aspects: Mapping[str, np.ndarray],
    referred: np.ndarray,
    second: np.ndarray,
    seed: int,
) -> list[Gap] | None:
    """For each group, numbered from 0. None where the scores cannot be standardised."""
    count = int(group.max()) + 1

    def added(group: np.ndarray, human: np.ndarray, raw: np.ndarray) -> np.ndarray:
        return _beyond_marks(group, human, raw, count) / raw.std(ddof=1)

    with np.errstate(divide="ignore", invalid="ignore"):  # a resample may miss a group, or a level
        if metrics.no_spread(human, raw) is not None or np.isnan(own := added(group, human, raw)).any():
            return None
        draws = metrics.resample(added, group, human, raw, seed=seed)
        dsm = _above_all(group, raw / raw.std(ddof=1) - human / human.std(ddof=1), count)
        parts = {**aspects, "other": raw - sum(aspects.values())} if aspects else {}
        shares = {
            name: _beyond_marks(group, human, part, count) / raw.std(ddof=1) for name, part in parts.items()
        }
        twice = ~np.isnan(second)
        moves = [referred * (marks - human) / 2 / human.std(ddof=1) for marks in (machine, second)]
        worst, seen = _above_all(group, moves[0], count), _above_all(group[twice], moves[1][twice], count)
    return [
        Gap(
            float(dsm[g] - own[g]),
            float(own[g]),
            metrics.percentiles(draws[:, g]),
            {name: float(values[g]) for name, values in shares.items()},
            float(referred[group == g].mean()),
            float(worst[g]),
            Undefined("no_double_scores") if np.isnan(seen[g]) else float(seen[g]),
        )
        for g in range(count)
    ]


def _above_all(group: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    means = np.bincount(group, values, count) / np.bincount(group, minlength=count)
    return means - np.divide(values.sum(), len(values))


def _beyond_marks(group: np.ndarray, human: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Each group's mean of `values`, less what its mean mark predicts by the slope within groups."""
    levels = _above_all(group, human, count)
    within = human - human.mean() - levels[group]
    slope = within @ values / (within @ within) if not metrics.is_constant(within) else np.nan
    return _above_all(group, values, count) - slope * levels
