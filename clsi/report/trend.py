"""Where the points of a line chart go, in percent of its box."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Dot(NamedTuple):
    x: float
    y: float  # from the top
    value: float


class Trend(NamedTuple):
    lines: list[list[Dot]]
    ticks: list[Dot]  # of the vertical axis


def trend(series: Sequence[Sequence[float | None]], ends: tuple[float, float] | None = None) -> Trend:
    """Evenly spaced values; None is a gap. Without `ends`, the axis runs from 0 to a round number."""
    values = [value for line in series for value in line if value is not None]
    low, high = ends or (0, _round_top(max(values, default=0)))

    def dot(share: float, value: float) -> Dot:
        return Dot(round(100 * share, 2), round(100 * (high - max(value, low)) / (high - low), 2), value)

    lines = [
        [dot((place + 0.5) / len(line), value) for place, value in enumerate(line) if value is not None]
        for line in series
    ]
    return Trend(lines, [dot(0, low + (high - low) * quarter / 4) for quarter in range(5)])


def _round_top(value: float) -> float:
    unit = 10 ** math.floor(math.log10(max(value, 1)))
    return next(top * unit for top in (1, 2, 4, 6, 8, 10) if top * unit >= value)
