"""Agreement between two columns of scores. docs/formulas.md gives each formula."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES, FEWEST_RESAMPLES = 1000, 200
ROWS_TO_DRAW = 20_000_000  # large tables have narrow intervals, and get fewer resamples
TOLERANCE = 1e-9  # 0.3 - 0.2 is a little under 0.1, and 0.4 - 0.3 a little over


class Undefined(float):
    """A figure that the data does not determine: NaN in arithmetic, with the code of its reason."""

    reason: str

    def __new__(cls, reason: str) -> "Undefined":
        self = super().__new__(cls, math.nan)
        self.reason = reason
        return self


class Interval(NamedTuple):
    low: float
    high: float


def is_constant(values: np.ndarray) -> bool:
    return not len(values) or bool(np.ptp(values) < TOLERANCE)


def no_spread(human: np.ndarray, machine: np.ndarray) -> Undefined | None:
    """Why these scores cannot be standardised, if they cannot."""
    if is_constant(human):
        return Undefined("one_human_level")
    return Undefined("one_machine_level") if is_constant(machine) else None


def qwk(human: np.ndarray, machine: np.ndarray) -> float:
    """Quadratic weighted kappa, from moments: it weighs by distance, whichever levels are in use."""
    if is_constant(np.concatenate([human, machine])):
        return Undefined("all_equal")
    by_chance = human.var() + machine.var() + (human.mean() - machine.mean()) ** 2
    return float(1 - np.mean((human - machine) ** 2) / by_chance)


def pearson(human: np.ndarray, machine: np.ndarray) -> float:
    if (undefined := no_spread(human, machine)) is not None:
        return undefined
    x, y = human - human.mean(), machine - machine.mean()
    return float(np.clip(np.mean(x * y) / math.sqrt(np.mean(x * x) * np.mean(y * y)), -1, 1))


def ranks(values: np.ndarray) -> np.ndarray:
    """Ranks from 1, with ties sharing their mean rank."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[level]


def spearman(human: np.ndarray, machine: np.ndarray) -> float:
    return pearson(ranks(human), ranks(machine))


def agrees(human: np.ndarray, machine: np.ndarray, bias: float) -> np.ndarray:
    return np.abs(human - machine) <= bias + TOLERANCE


def agreement(human: np.ndarray, machine: np.ndarray, bias: float = 0) -> float:
    """Rating agreement (the paper's equation 14): the share of scores at most `bias` apart."""
    return float(agrees(human, machine, bias).mean())


def fairness_coefficient(human: np.ndarray, machine: np.ndarray, bias: float) -> float:
    """The paper's equation 15: agreement at each level, weighted by the log of that level's share."""
    if is_constant(human):
        return Undefined("one_human_level")
    _, level, counts = np.unique(human, return_inverse=True, return_counts=True)
    by_level = np.bincount(level, agrees(human, machine, bias)) / counts
    return float(np.average(by_level, weights=-np.log(counts / len(human))))


def rmse(human: np.ndarray, machine: np.ndarray) -> float:
    return math.sqrt(np.mean((human - machine) ** 2))


def smd(human: np.ndarray, machine: np.ndarray) -> float:
    """Standardised mean difference, in standard deviations of the human scores."""
    if is_constant(human):
        return Undefined("one_human_level")
    return float((machine.mean() - human.mean()) / human.std(ddof=1))


def criteria(human: np.ndarray, machine: np.ndarray, bias: float) -> dict[str, float]:
    """The paper's five criteria."""
    return {
        "adjacent_agreement": agreement(human, machine, bias),
        "fairness_coefficient": fairness_coefficient(human, machine, bias),
        "qwk": qwk(human, machine),
        "spearman": spearman(human, machine),
        "pearson": pearson(human, machine),
    }


def mean_qwk(prompts: np.ndarray, human: np.ndarray, machine: np.ndarray) -> float:
    """The mean of each prompt's own QWK, over the prompts for which it is defined."""
    _, prompts, sizes = np.unique(prompts, return_inverse=True, return_counts=True)
    h, m, squares, errors = (
        np.bincount(prompts, x) / sizes
        for x in (human, machine, human**2 + machine**2, (human - machine) ** 2)
    )
    by_chance = squares - 2 * h * m
    defined = by_chance > TOLERANCE
    return (
        float(np.mean(1 - errors[defined] / by_chance[defined])) if defined.any() else Undefined("all_equal")
    )


def resample(statistic: Callable[..., object], *columns: np.ndarray, seed: int = 0) -> np.ndarray:
    """`statistic` of the columns, for each of many draws of their rows with replacement."""
    random, n = np.random.default_rng(seed), len(columns[0])
    if n < 2:
        return np.empty(0)
    count = min(RESAMPLES, max(FEWEST_RESAMPLES, ROWS_TO_DRAW // n))
    draws = (random.integers(n, size=n) for _ in range(count))
    return np.array([statistic(*(column[rows] for column in columns)) for rows in draws], float)


def percentiles(draws: np.ndarray) -> Interval | None:
    """The middle 95% of the draws. None where the figure is undefined in most of them."""
    defined = draws[~np.isnan(draws)]
    if 2 * len(defined) <= len(draws):
        return None
    return Interval(*np.percentile(defined, [2.5, 97.5]).tolist())


def bootstrap(statistic: Callable[..., float], *columns: np.ndarray, seed: int = 0) -> Interval | None:
    """A 95% percentile interval, as in `bootstrap(qwk, human, machine)`."""
    return percentiles(resample(statistic, *columns, seed=seed))


def bootstrap_each(
    statistics: Callable[..., dict[str, float]], *columns: np.ndarray, seed: int = 0
) -> dict[str, Interval | None]:
    """An interval for each of several named figures, from the same draws."""
    names = list(statistics(*columns))
    draws = resample(lambda *drawn: list(statistics(*drawn).values()), *columns, seed=seed)
    return dict(zip(names, map(percentiles, draws.reshape(-1, len(names)).T), strict=True))
