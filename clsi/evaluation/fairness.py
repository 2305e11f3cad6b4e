"""Whether the machine treats groups of writers, and long and short essays, as people do."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.gaps import Gap
from clsi.evaluation.metrics import Interval, Undefined
from clsi.files.headings import fold

BLANK_GROUP = "(blank)"
REGRESSIONS = ("overall_score_accuracy", "overall_score_difference", "conditional_score_difference")


@dataclass
class GroupRegression:
    adjusted_r2: float
    p: float


@dataclass
class Group:
    n: int
    qwk: float
    dsm_unrounded: float
    dsm_interval: Interval | None
    too_small: bool
    gap: Gap | None = None


@dataclass
class Grouping:
    """The audit by one column."""

    groups: dict[str, Group]
    overall_score_accuracy: GroupRegression
    overall_score_difference: GroupRegression
    conditional_score_difference: GroupRegression


@dataclass
class LengthBias:
    """Spearman's correlation of each scorer with length."""

    human: float
    machine: float
    difference: float
    difference_interval: Interval | None


def numbered(labels: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The groups' names, and each essay's place among them. SEOUL is Seoul, whichever is commoner."""
    spellings = [label for label, _ in Counter(labels).most_common()]
    keys = {label: fold(label) for label in spellings}
    names = {keys[label]: label.strip() if keys[label] else BLANK_GROUP for label in reversed(spellings)}
    return np.unique([names[keys[label]] for label in labels], return_inverse=True)


def audit_groups(
    labels: list[str], human: np.ndarray, machine: np.ndarray, raw: np.ndarray, min_group: int, seed: int
) -> Grouping:
    names, group = numbered(labels)
    sizes = np.bincount(group)
    dsm = standardised_differences(group, human, raw, len(names))
    draws = metrics.resample(
        lambda *drawn: standardised_differences(drawn[0], drawn[1], drawn[2], len(names)),
        group,
        human,
        raw,
        seed=seed,
    ).reshape(-1, len(names))
    groups = {
        str(names[g]): Group(
            n=int(sizes[g]),
            qwk=metrics.qwk(human[group == g], machine[group == g]),
            dsm_unrounded=dsm[g],
            dsm_interval=metrics.percentiles(draws[:, g]) if sizes[g] >= min_group else None,
            too_small=bool(sizes[g] < min_group),
        )
        for g in np.argsort(-sizes, kind="stable")
    }
    error, one_level = raw - human, np.zeros(len(human), int)
    level = np.unique(human, return_inverse=True)[1]
    return Grouping(
        groups,
        overall_score_accuracy=gain_from_group(error**2, group, one_level),
        overall_score_difference=gain_from_group(error, group, one_level),
        conditional_score_difference=gain_from_group(error, group, level),
    )


def standardised_differences(
    group: np.ndarray, human: np.ndarray, raw: np.ndarray, count: int
) -> list[float]:
    """Each group's DSM: its mean of z(machine) - z(human), standardised over all rows."""
    if (undefined := metrics.no_spread(human, raw)) is not None:
        return [undefined] * count
    gap = (raw - raw.mean()) / raw.std(ddof=1) - (human - human.mean()) / human.std(ddof=1)
    with np.errstate(invalid="ignore"):  # a resample may miss a group
        return (np.bincount(group, gap, count) / np.bincount(group, minlength=count)).tolist()


def gain_from_group(y: np.ndarray, group: np.ndarray, level: np.ndarray) -> GroupRegression:
    """The gain in adjusted R² from adding `group` to a regression of `y` on `level`, and its F test.

    Both are categories, numbered from 0. Taking each level's mean out of `y` and out of the group
    indicators leaves normal equations with one unknown a group (Frisch-Waugh-Lovell).
    """
    from scipy.special import fdtrc

    n, level_sizes = len(y), np.bincount(level)
    cells = np.zeros((len(level_sizes), group.max() + 1))
    np.add.at(cells, (level, group), 1)
    residual = y - (np.bincount(level, y) / level_sizes)[level]
    values, vectors = np.linalg.eigh(np.diag(cells.sum(0)) - cells.T @ (cells / level_sizes[:, None]))
    free = values > 1e-7
    df_group, df_before = int(free.sum()), n - len(level_sizes)
    df_after = df_before - df_group
    if cells.shape[1] < 2:
        return _undefined("one_group")
    if df_group == 0 or df_after < 1:
        return _undefined("groups_confounded")
    if metrics.is_constant(residual):
        return _undefined("no_error_spread")
    explained = np.sum((np.bincount(group, residual) @ vectors[:, free]) ** 2 / values[free])
    before = residual @ residual
    after = max(before - explained, 0.0)
    gain = (before / df_before - after / df_after) / y.var(ddof=1)
    p = fdtrc(df_group, df_after, (explained / df_group) / (after / df_after)) if after else 0.0
    return GroupRegression(float(gain), float(p))


def _undefined(reason: str) -> GroupRegression:
    return GroupRegression(Undefined(reason), Undefined(reason))


def audit_length(
    lengths: np.ndarray, human: np.ndarray, raw: np.ndarray, seed: int
) -> LengthBias | Undefined:
    if metrics.is_constant(lengths):
        return Undefined("one_length")
    if (undefined := metrics.no_spread(human, raw)) is not None:
        return undefined

    def difference(lengths: np.ndarray, human: np.ndarray, raw: np.ndarray) -> float:
        return metrics.spearman(lengths, raw) - metrics.spearman(lengths, human)

    return LengthBias(
        human=metrics.spearman(lengths, human),
        machine=metrics.spearman(lengths, raw),
        difference=difference(lengths, human, raw),
        difference_interval=metrics.bootstrap(difference, lengths, human, raw, seed=seed),
    )
