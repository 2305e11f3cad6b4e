"""Between which limits a mark can lie, where nobody has said what the full mark is."""

import logging
from collections.abc import Sequence

import numpy as np

from clsi.files.notices import MOST_LISTED, listed_places
from clsi.messages import Message

Limits = tuple[float, float]

_FULL_MARKS = (4, 5, 6, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 100)
_SURELY_FULL = (6, 10, 100)
_OUTLIER_GAP = 1.5  # times the span of the other marks
_MOST_OUTLIERS = 0.1  # of the marks, at each end
_LEAP = 1.9  # times the mark below, as from 50 to 99
FEWEST_FOR_A_SPAN = 6


def possible_limits(low: float, high: float) -> Limits:
    """Beside marks from 62 to 90, one of 30 or 95 is a mark too. One of 4, 0, -1 or 351 is not."""
    if high > _FULL_MARKS[-1]:
        top = 1.25 * high
    else:
        top = high if high in _SURELY_FULL else next((m for m in _FULL_MARKS if m >= 1.1 * high), 100)
    return (low / 4 if low >= 0 else low), top


def limits_of(marks: np.ndarray) -> Limits:
    """By a column's own marks, among which may be a slip such as 55 for 5, or a code such as 99 or -1."""
    marks = np.sort(marks[~np.isnan(marks)])
    if len(marks) < FEWEST_FOR_A_SPAN:
        usual = marks[marks <= max(10, 3 * marks[len(marks) // 2])] if len(marks) else [0]
        return 0, possible_limits(0, usual[-1])[1]
    low, high = usual_span(marks[marks <= (_agreed_top(marks) or np.inf)])
    signed = low < 0 and len(np.unique(marks[marks <= 0])) > 1 and np.mean(marks < 0) > _MOST_OUTLIERS
    return (marks[0] if signed else 0), possible_limits(low, high)[1]


def share_no_scale(marks: np.ndarray) -> bool:
    """Of a few, such as 45, 99 and -1, nothing tells which are marks."""
    marks = np.sort(marks[~np.isnan(marks) & (marks != 0)])
    return 2 < len(marks) < FEWEST_FOR_A_SPAN and marks[len(marks) // 2] > 10 and _agreed_top(marks) is None


def _agreed_top(marks: np.ndarray) -> float | None:
    """The top of the run that has most of the sorted marks, if one has. A leap past 10 ends a run."""
    marks = marks[marks != 0]
    given = marks[marks > 0]
    leaps = np.flatnonzero(given[1:] > np.maximum(_LEAP * given[:-1], 10)) + 1
    return next((float(run[-1]) for run in np.split(given, leaps) if 2 * len(run) > len(marks)), None)


def usual_span(marks: np.ndarray) -> Limits:
    """From the middle of the sorted marks outwards, as far as there is no great gap."""
    spare = max(1, int(_MOST_OUTLIERS * len(marks)))
    low, high = marks[spare], marks[-1 - spare]
    below, above = np.unique(marks[marks < low]).tolist(), np.unique(marks[marks > high])[::-1].tolist()
    while below or above:
        down, up = low - below[-1] if below else np.inf, above[-1] - high if above else np.inf
        if min(down, up) > _OUTLIER_GAP * (high - low) > 0:
            break
        low, high = (below.pop(), high) if down <= up else (low, above.pop())
    return low, high


def warn_of_outliers(name: str, values: np.ndarray, places: Sequence[str]) -> None:
    """A slip such as 55 for 5, or a code such as 99, stretches the scale and spoils every figure."""
    marks = np.sort(values[~np.isnan(values)])
    if len(marks) <= 5:
        return
    low, high = usual_span(marks)
    for outlier in np.unique(marks[(marks < low) | (marks > high)])[:MOST_LISTED]:
        where = listed_places([places[row] for row in np.flatnonzero(values == outlier).tolist()])
        logging.getLogger(__name__).warning(
            Message("marks.stray", place=where, column=name, mark=outlier, low=low, high=high)
        )
