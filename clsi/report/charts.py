"""The scales of the audit's charts, on a page and in a terminal."""

import math
from collections.abc import Iterable

_HALF = 15  # characters on each side of zero
_BAR = 20  # characters for the whole


def reach(values: Iterable[float], least: float) -> float:
    """A round number for the ends of an axis about zero."""
    furthest = max([least, *(abs(value) for value in values if not math.isnan(value))])
    unit = 10 ** math.floor(math.log10(furthest))
    return next(step * unit for step in (1, 1.5, 2, 3, 4, 5, 6, 8, 10) if step * unit >= furthest - 1e-9)


def axis(end: float) -> str:
    return f"{-end:<{_HALF}g}0{end:>+{_HALF}g}"


def point(value: float, limit: float, end: float) -> str:
    """`value` between its limits, under `axis(end)`."""
    line = [" "] * (2 * _HALF + 1)
    for place, sign in ((0, "|"), (-limit, "["), (limit, "]"), (value, "*")):
        line[_HALF + round(place / end * _HALF)] = sign
    return "".join(line)


def shares_axis() -> str:
    return f"0%{'100%':>{_BAR}}"


def share_bar(share: float) -> str:
    return f"|{'#' * round(share * _BAR):<{_BAR}}|"
