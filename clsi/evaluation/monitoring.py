"""Each rater against the others, with the machine as the yardstick.

Marks and machine scores are each fitted as prompt + rater (panel.py). Where essays were not dealt at
random, an interval runs from the regression of marks on scores to the inverse one, and the figure is its
value nearest to no difference. The intervals hold for all raters at once (Bonferroni): 5% for the
standing figures together, and 5% for drift. A rater who shares no prompt with another is tested only for
drift.
"""

import math
import re
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation import drift, metrics
from clsi.evaluation.drift import Offset, Period, Spell
from clsi.evaluation.metrics import Interval, Undefined
from clsi.evaluation.panel import Panel, Yardstick, allow, beyond_essays, real_share
from clsi.evaluation.verdict import FEWEST_ESSAYS
from clsi.files.headings import fold
from clsi.files.tables.times import Times
from clsi.messages import Message

MOST_RATERS = 2000
ALPHA = 0.05  # the chance of naming anyone by chance: once for the three standing figures, and once for drift
SEVERITY_LIMIT = 0.20  # standard deviations
SPREAD_LIMITS = Interval(0.9, 1.1)
CONSISTENCY_LIMIT = 0.05
DRIFT_LIMIT = 0.25  # standard deviations
_EXCUSE = 0.75  # of the usual standard errors
_USUAL_SEVERITY, _USUAL_VARIANCE = 0.25, 0.35  # further from the median, a rater is nobody's yardstick


class Marking(NamedTuple):
    """Who gave each human score, and when. With no `names`, all raters count as one."""

    names: list[str] | None
    times: Times | None


@dataclass
class RaterFigures:
    """One rater. The intervals hold for all raters and figures at once."""

    n: int
    too_small: bool
    severity: float  # in standard deviations; below 0 is severe
    severity_interval: Interval | None
    spread: float  # as a multiple of the others'
    spread_interval: Interval | None
    consistency: float  # the correlation with the machine, less the others'
    consistency_interval: Interval | None
    essay_strength: float  # by the machine, in its standard deviations above the others' essays
    findings: list[str]  # "severe", "lenient", "narrow", "wide", "inconsistent", "drift"
    unexplained: list[str]  # "lower", "higher", "change": in the marks, which the essays could account for
    drift: Spell | None = None
    change: Spell | None = None
    drift_tested: bool = False
    chart: list[Period] = field(default_factory=list)


@dataclass
class Monitoring:
    raters: dict[str, RaterFigures]
    standard_deviation: float  # of the marks, within prompts and raters
    machine_correlation: float
    machine_usable: bool
    without_rater: int
    without_time: int
    together: RaterFigures | None = None  # all raters as one, where there are several and times


class _Figure(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def of(self, rater: int, judged: bool) -> tuple[float, Interval | None]:
        value, low, high = (float(column[rater]) for column in self)
        if math.isnan(value):
            return Undefined("not_comparable"), None
        return value, Interval(low, high) if judged and not math.isnan(low + high) else None


def monitor(
    marking: Marking, human: np.ndarray, raw: np.ndarray, prompts: np.ndarray | None, min_group: int
) -> Monitoring | Undefined:
    names, raters = (
        _numbered(marking.names) if marking.names is not None else ([""], np.zeros(len(human), int))
    )
    known = raters >= 0
    if not known.any():
        return Undefined("no_rater_named")
    panel = Panel(raters[known], np.zeros(known.sum(), int) if prompts is None else prompts[known])
    units = panel.spreads(human[known])
    if units.min() < metrics.TOLERANCE:
        return Undefined("one_level_a_rater")
    marks, scores = human[known] / units, raw[known] / units
    h, m = panel.residuals(marks), panel.residuals(scores)
    yardstick, judged = Yardstick.fit(h, m), panel.sizes >= max(min_group, FEWEST_ESSAYS)
    with np.errstate(divide="ignore", invalid="ignore"):  # a rater may be alone, or give one mark only
        standings, offsets = _standings(panel, marks, scores, yardstick, judged)
    untimed = 0
    if marking.times is not None:
        times = Times(marking.times.values[known], marking.times.dated)
        untimed = int(np.isnan(times.values).sum())
        _follow(standings, offsets, panel.raters, times, h - yardstick.slope * m, m, yardstick)
    deviation = float(np.sqrt(np.mean(units**2)))
    found = dict(zip(names, standings, strict=True))
    result = Monitoring(
        found, deviation, yardstick.correlation, yardstick.is_usable, int((~known).sum()), untimed
    )
    if len(names) > 1 and marking.times is not None:
        whole = monitor(marking._replace(names=None), human, raw, prompts, min_group)
        result.together = whole.raters[""] if isinstance(whole, Monitoring) else None
    return result


def _numbered(cells: list[str]) -> tuple[list[str], np.ndarray]:
    """The raters in natural order, and each essay's number among them, or -1. `r01 ` is `R01`."""
    keys = {cell: re.sub(r"^(\d+)\.0$|^[-—–/]+$", r"\1", fold(cell)) for cell in dict.fromkeys(cells)}
    names = {key: cell.strip() for cell, key in reversed(keys.items()) if key}
    if len(names) > MOST_RATERS:
        raise ClsiError(Message("raters.too_many", count=len(names), most=MOST_RATERS))
    order = sorted(names, key=lambda key: re.sub(r"\d+", lambda digits: digits[0].zfill(20), key))
    numbers = {key: number for number, key in enumerate(order)}
    return [names[key] for key in order], np.array([numbers.get(keys[cell], -1) for cell in cells])


def _standings(
    panel: Panel, marks: np.ndarray, scores: np.ndarray, yardstick: Yardstick, judged: np.ndarray
) -> tuple[list[RaterFigures], list[Offset]]:
    from scipy.special import stdtrit

    errors = -stdtrit(np.maximum(panel.sizes - 2, 1), ALPHA / 2 / 3 / max(judged.sum(), 1))
    h, m = panel.residuals(marks), panel.residuals(scores)
    effects = panel.effects(marks - yardstick.slope * scores)
    against = panel.contrast(effects, _USUAL_SEVERITY)
    strength, noise = against(panel.effects(scores)), m.std() * np.sqrt(against.variances)
    between = _between_raters(*(values[judged & ~np.isnan(strength)] for values in (strength, noise)))
    # Essays that differ the way the marks do are an excuse, which needs less proof than a charge.
    proof = np.where(strength * against(effects) > 0, _EXCUSE, 1.0)
    real = np.fmax(real_share(strength, proof * noise), between / (between + noise**2))
    residuals = h - yardstick.slope * m
    scatter = np.sqrt(np.maximum(panel.means(residuals**2), residuals.var()) * against.variances)
    level = allow(against(effects), scatter, yardstick.doubt * strength, yardstick.doubt * noise, real)
    severity = _Figure(level.least, *level.interval(errors))
    spread, consistency = _second_moments(panel, h, m, yardstick, real, errors)
    lower, higher = severity.high < -SEVERITY_LIMIT, severity.low > SEVERITY_LIMIT
    blamed = beyond_essays(against(effects), scatter, yardstick.doubt * strength, yardstick.doubt * noise)
    doubts = {"lower": lower & ~blamed, "higher": higher & ~blamed}
    rules = {
        "severe": lower & blamed,
        "lenient": higher & blamed,
        "narrow": spread.high < SPREAD_LIMITS.low,
        "wide": spread.low > SPREAD_LIMITS.high,
        "inconsistent": consistency.high < -CONSISTENCY_LIMIT,
    }
    offsets = map(Offset, against(effects), strength, np.maximum(against.variances - 1 / panel.sizes, 0))
    return [
        RaterFigures(
            int(size),
            not own,
            *severity.of(rater, own),
            *spread.of(rater, own),
            *consistency.of(rater, own),
            essay_strength=float(strength[rater] / m.std()),
            findings=[name for name, found in rules.items() if own and found[rater]],
            unexplained=[name for name, found in doubts.items() if own and found[rater]],
        )
        for rater, (size, own) in enumerate(zip(panel.sizes, judged.tolist(), strict=True))
    ], list(offsets)


def _between_raters(strength: np.ndarray, noise: np.ndarray) -> float:
    """The variance of the raters' sets of essays, less two standard errors over what random dealing gives."""
    if not len(strength):
        return 0.0
    return max(float(np.mean(strength**2) - np.mean(noise**2) * (1 + 2 * math.sqrt(2 / len(noise)))), 0.0)


def _second_moments(
    panel: Panel, h: np.ndarray, m: np.ndarray, yardstick: Yardstick, real: np.ndarray, errors: np.ndarray
) -> tuple[_Figure, _Figure]:
    """Spread and consistency. A rater who got essays of one level has less of both, and is not to blame."""
    against = panel.contrast(panel.effects(h * h), _USUAL_VARIANCE)
    hh, mm, hm = own = [panel.means(values) for values in (h * h, m * m, h * m)]
    their_hh, their_mm, their_hm = (
        mean - against(panel.effects(values)) for mean, values in zip(own, (h * h, m * m, h * m), strict=True)
    )
    error, ratio = np.sqrt(against.variances), np.sqrt(hh / their_hh)
    share, doubt, variety, squares = 0.0, 0.0, np.zeros(len(hh)), np.zeros(len(h))
    if yardstick.is_usable:
        share, variety, squares = yardstick.correlation**2, np.sqrt(mm / their_mm) - 1, m * m / m.var()
        doubt = 1 / share - share
    noise, scatter = squares.std() / 2 * error, (h * h / h.var() - share * squares).std() / 2 * error
    real = np.fmax(real, real_share(variety, noise))
    width = allow(ratio - 1 - share * variety, scatter, doubt * variety, doubt * noise, real)
    spread = _Figure(*(np.maximum(1 + values, 0) for values in (width.least, *width.interval(errors))))

    plain = np.where(hh > metrics.TOLERANCE, hm / np.sqrt(hh * mm), 0).clip(-0.999, 0.999)
    theirs = their_hm / np.sqrt(their_hh * their_mm) if yardstick.is_usable else np.nan
    # Essays of a narrower range take variance from both scores, and its root product from their covariance.
    lost_hh, lost_mm = np.maximum(their_hh - hh, 0), np.maximum(their_mm - mm, 0)
    whole = (hm + np.sqrt(lost_hh * lost_mm)) / np.sqrt((hh + lost_hh) * (mm + lost_mm))
    allowed = plain + real * np.maximum(whole.clip(max=0.999) - plain, 0)
    reach = errors * error * np.sqrt(panel.sizes / (panel.sizes - 3))
    low, high = np.tanh(np.arctanh(plain) - reach), np.tanh(np.arctanh(allowed) + reach)
    return spread, _Figure(np.clip(0, plain - theirs, allowed - theirs), low - theirs, high - theirs)


def _follow(
    standings: list[RaterFigures],
    offsets: list[Offset],
    raters: np.ndarray,
    times: Times,
    errors: np.ndarray,
    m: np.ndarray,
    yardstick: Yardstick,
) -> None:
    """Give each rater who is judged a control chart, and a spell of drift if there is one."""
    timed = ~np.isnan(times.values)
    if not timed.any():
        return
    raters, values, errors, m = raters[timed], times.values[timed], errors[timed], m[timed]
    period, least, followed = drift.periods(Times(values, times.dated))[0], max(errors.std() / 2, 1e-6), []
    for rater, standing in enumerate(standings):
        if not standing.too_small and (own := raters == rater).any():
            expected = drift.others_trend(period, errors, own)
            series = drift.series(Times(values[own], times.dated), errors[own], m[own], expected, least)
            standing.drift_tested = bool(len(drift.spells(series.sizes)))
            followed.append((standing, series, offsets[rater]))
    wobble, tested = (
        drift.wobble([series for _, series, _ in followed]),
        sum(s.drift_tested for s in standings),
    )
    for standing, series, offset in followed:
        standing.chart = drift.chart(series, float(np.nan_to_num(standing.severity)), wobble)
        if standing.drift_tested:
            spell = drift.find_spell(
                series, offset, standing.chart, yardstick, float(m.std()), wobble, ALPHA / tested, DRIFT_LIMIT
            )
            if spell and spell.is_drift:
                standing.drift, standing.findings = spell, [*standing.findings, "drift"]
            elif spell:
                standing.change, standing.unexplained = spell, [*standing.unexplained, "change"]
