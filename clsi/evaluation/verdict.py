"""Figures against the usual thresholds for operational scoring (Williamson, Xi and Breyer 2012)."""

import math
from dataclasses import dataclass

from clsi.evaluation.metrics import TOLERANCE, Interval

FEWEST_ESSAYS = 30  # below this a bootstrap interval is too narrow to trust
CLEAR_P = 0.05 / 3  # for each of the three regressions on a column of groups (Bonferroni)

PASSES, FAILS, TOO_FEW, TOO_SMALL, UNDEFINED = "passes", "fails", "too_few", "too_small", "undefined"

ALLOWED = {
    "qwk_within_prompts": Interval(0.70, math.inf),
    "pearson_within_prompts": Interval(0.70, math.inf),
    "qwk": Interval(0.70, math.inf),
    "pearson_unrounded": Interval(0.70, math.inf),
    "smd_unrounded": Interval(-0.15, 0.15),
    "degradation": Interval(-math.inf, 0.10),
    "dsm_unrounded": Interval(-0.10, 0.10),
}


@dataclass
class Check:
    figure: str
    column: str | None  # the group column or the second rater
    group: str | None
    value: float
    interval: Interval | None
    status: str
    rule: str | None = None  # by which it fails: "interval", "regression", or for a group "clear_of_zero"

    def __post_init__(self) -> None:
        if self.status == FAILS and not self.rule:
            whole = judge(self.figure, self.value, self.interval, FEWEST_ESSAYS) == FAILS
            self.rule = "interval" if whole else "clear_of_zero"

    @property
    def meets_threshold(self) -> bool:
        """Whether the figure itself, leaving its uncertainty aside, is allowed."""
        return _allowed(self.figure, self.value)


def judge(figure: str, value: float, interval: Interval | None, n: int) -> str:
    """A figure passes or fails only when its whole interval lies on one side of the threshold."""
    if math.isnan(value):
        return UNDEFINED
    if interval is None or n < FEWEST_ESSAYS:
        return TOO_FEW
    low, high = min(value, interval.low), max(value, interval.high)
    if _allowed(figure, low) and _allowed(figure, high):
        return PASSES
    allowed = ALLOWED[figure]
    return FAILS if high < allowed.low or low > allowed.high else TOO_FEW


def judge_group(dsm: float, interval: Interval | None, n: int, p: float) -> str:
    """A group also fails on a DSM past the threshold that is clearly not zero.

    `p` tests whether any group's error differs, so that one of many fair groups does not fail by chance.
    """
    status = judge("dsm_unrounded", dsm, interval, n)
    real = interval is not None and n >= FEWEST_ESSAYS and p < 0.05 and not interval.low <= 0 <= interval.high
    return FAILS if status == TOO_FEW and real and not _allowed("dsm_unrounded", dsm) else status


def overall(checks: list[Check]) -> str:
    """The worst status. A group that is too small is not judged, and so changes nothing."""
    statuses = {check.status for check in checks}
    return next((status for status in (FAILS, TOO_FEW, UNDEFINED) if status in statuses), PASSES)


def _allowed(figure: str, value: float) -> bool:
    return ALLOWED[figure].low - TOLERANCE <= value <= ALLOWED[figure].high + TOLERANCE
