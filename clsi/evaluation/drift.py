"""A rater's marks over time, and the search for a spell in which they shifted."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.evaluation.metrics import Interval
from clsi.evaluation.panel import Yardstick, allow, beyond_essays, real_share
from clsi.files.tables.times import Times

MOST_PERIODS = 20
CONTROL_ERRORS = 3.0  # Shewhart's limits
_FEWEST_DAYS = 4  # a shorter session is divided by the clock
_PERIOD = 10  # essays, at least, on average
_SPELL = 15  # essays, at least, both in a spell and outside it
_AMONG_SPELLS = 1.75  # how much further chance goes in the most extreme of many spells
_QUARTILE = 0.6745  # the median of |z|
_MEDIAN_ERROR = 1.17  # of that median, relative to it, times the root of the count


@dataclass
class Period:
    """A point of the control chart: the marks' mean against the other raters', in standard deviations."""

    start: str
    end: str
    n: int
    severity: float
    limit: float  # on either side of 0
    in_spell: bool = False


@dataclass
class Spell:
    """Periods in which a rater's marks differ from the rest of their own."""

    start: str
    end: str
    n: int
    shift: float
    interval: Interval
    is_drift: bool  # otherwise, the essays may have changed instead


class Series(NamedTuple):
    """One rater's essays, summed by period."""

    sizes: np.ndarray
    errors: np.ndarray  # marks less what the machine's scores predict
    strengths: np.ndarray  # the machine's scores
    expected: np.ndarray  # the other raters' errors at the time
    scatter: float  # of one error about its period's mean
    names: list[tuple[str, str]]


class Offset(NamedTuple):
    """All of one rater's essays against the other raters'. NaN for one who cannot be compared."""

    error: float
    strength: float
    variance: float  # of the others' mean, for values of variance 1


def periods(times: Times) -> tuple[np.ndarray, bool]:
    """Each essay's period, and whether periods go by the clock. Equal times are never parted."""
    days = np.floor(times.values + 1e-9)
    clock = times.dated and len(np.unique(days)) < _FEWEST_DAYS and bool(np.any(times.values != days))
    _, unit, sizes = np.unique(
        days if times.dated and not clock else times.values, return_inverse=True, return_counts=True
    )
    most = int(np.clip(len(unit) // _PERIOD, 1, MOST_PERIODS))
    if len(sizes) <= min(2 * most, MOST_PERIODS):  # whole days are worth some thinness
        return unit, clock
    middles = (sizes.cumsum() - sizes / 2) / len(unit)
    return np.unique((middles * most).astype(int), return_inverse=True)[1][unit], clock


def others_trend(period: np.ndarray, errors: np.ndarray, own: np.ndarray) -> np.ndarray:
    """For each of one's `own` essays, the others' mean error in its period, shrunk as by James and Stein."""
    sizes, sums = (np.bincount(period, values) for values in (~own, errors * ~own))
    means = sums / np.maximum(sizes, 1)
    by_chance = np.count_nonzero(sizes) * errors.var()
    return means[period[own]] * (1 - by_chance / max(sizes @ means**2, by_chance, 1e-12))


def series(
    times: Times, errors: np.ndarray, strengths: np.ndarray, expected: np.ndarray, least: float
) -> Series:
    """`least` is the least scatter to believe: a few equal marks have none."""
    period, clock = periods(times)
    sizes, *sums = (np.bincount(period, values) for values in (None, errors, strengths, expected))
    within = errors - (sums[0] / sizes)[period]
    scatter = max(np.sqrt(within @ within / max(len(errors) - len(sizes), 1)), least)
    own = (times.values[period == number] for number in range(len(sizes)))
    names = [(times.name(values.min(), clock), times.name(values.max(), clock)) for values in own]
    return Series(sizes, sums[0], sums[1], sums[2], scatter, names)


def wobble(everyone: list[Series]) -> float:
    """How many times more than chance the raters move from one period to the next, as in Laney's chart.

    Essays come in bundles, and everyone has good days. The median step is not moved by a few real shifts.
    """
    steps = [
        np.diff(s.errors / s.sizes) / s.scatter / np.sqrt(1 / s.sizes[1:] + 1 / s.sizes[:-1])
        for s in everyone
    ]
    moves = np.abs(np.concatenate([[], *steps]))
    if len(moves) < MOST_PERIODS // 2:
        return 1.0
    return max(float(np.median(moves) / _QUARTILE * (1 - _MEDIAN_ERROR / np.sqrt(len(moves)))), 1.0)


def chart(own: Series, severity: float, spread: float) -> list[Period]:
    limits = CONTROL_ERRORS * spread * own.scatter / np.sqrt(own.sizes)
    points = zip(
        own.names, own.sizes.tolist(), own.errors / own.sizes + severity, limits.tolist(), strict=True
    )
    return [Period(*names, size, float(mean), limit) for names, size, mean, limit in points]


def spells(sizes: np.ndarray) -> np.ndarray:
    """(spells, periods): each run of periods that has enough essays. A step is listed by its later side."""
    first, last = (ends[:, None] for ends in np.triu_indices(len(sizes)))
    inside = (first > 0) & (first <= np.arange(len(sizes))) & (np.arange(len(sizes)) <= last)
    return inside[np.minimum(inside @ sizes, ~inside @ sizes) >= _SPELL]


def find_spell(
    own: Series,
    offset: Offset,
    points: list[Period],
    yardstick: Yardstick,
    noise: float,
    spread: float,
    alpha: float,
    limit: float,
) -> Spell | None:
    """The clearest shift of over `limit`, marked in `points` if it is drift. `noise` is the machine's spread.

    Half of `alpha` goes to steps, which last to the end, and half to the many spells that pass (Bonferroni).
    """
    from scipy.special import stdtrit

    inside, total = spells(own.sizes), own.sizes.sum()
    count, steps = inside @ own.sizes, inside[:, -1]
    shift, stronger, expected = (
        inside @ sums / count - ~inside @ sums / (total - count) for sums in own[1:4]
    )
    error = np.sqrt(1 / count + 1 / (total - count))
    shares, scatter = real_share(stronger, noise * error), spread * own.scatter * error
    # Essays that clearly changed in one spell were not dealt at random in any.
    real = np.maximum(shares, real_share(stronger, _AMONG_SPELLS * noise * error).max())
    bounded = allow(shift, scatter, yardstick.doubt * stronger, yardstick.doubt * noise * error, real)
    # What everybody did at the time is not this rater's drift. Of two excuses, the better one counts.
    shared = (shift - expected) * np.sign(shift) < bounded.allowed * np.sign(shift)
    bounded = bounded._replace(allowed=np.where(shared, shift - expected, bounded.allowed))
    tests = np.where(steps, steps.sum(), (~steps).sum())
    low, high = bounded.interval(-stdtrit(total - len(own.sizes), alpha / 4 / tests))
    clear = ((low > 0) | (high < 0)) & (np.abs(bounded.least) > limit)
    if not clear.any():
        return None
    best = np.where(clear, (shift / scatter) ** 2 - 2 * np.log(tests), -np.inf).argmax()  # a step is simpler
    is_drift = beyond_essays(shift, scatter, yardstick.doubt * stronger, yardstick.doubt * noise * error)[
        best
    ]
    chosen, size, ends = inside[best], float(bounded.least[best]), [float(low[best]), float(high[best])]
    levels = np.array([point.severity for point in points]) * own.sizes
    if steps[best] and abs(levels @ ~chosen) / (total - count[best]) > abs(levels @ chosen) / count[best]:
        chosen, size, ends = ~chosen, -size, [-ends[1], -ends[0]]  # the earlier side is the odd one
    is_drift |= _apart_from_others(own, offset, chosen, np.sign(size), yardstick, noise, spread)
    marked = [point for point, within in zip(points, chosen, strict=True) if within]
    for point in marked:
        point.in_spell = bool(is_drift)
    return Spell(
        marked[0].start, marked[-1].end, int(chosen @ own.sizes), size, Interval(*ends), bool(is_drift)
    )


def _apart_from_others(
    own: Series,
    offset: Offset,
    chosen: np.ndarray,
    sign: float,
    yardstick: Yardstick,
    noise: float,
    spread: float,
) -> bool:
    """Whether a spell's essays were too like the other raters' to explain its marks.

    Their many essays are a surer standard than the rest of one's own. Only so much of the shift counts as
    also parts the spell from their marks: the rest of one's own essays may have been the odd ones.
    """
    count, total = chosen @ own.sizes, own.sizes.sum()
    errors, strength = (chosen @ sums / count - sums.sum() / total for sums in (own.errors, own.strengths))
    least = np.minimum(sign * errors * total / (total - count), sign * (errors + offset.error))
    error = np.sqrt(1 / count + offset.variance)
    most, doubt = yardstick.doubt * (strength + offset.strength), yardstick.doubt * noise * error
    return bool(least > 0 and beyond_essays(sign * least, spread * own.scatter * error, most, doubt))
