"""Telling the user of rows that are left out, and of ids and marks that look wrong."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.messages import Message

logger = logging.getLogger(__name__)

MOST_LISTED = 20


class LeftOut(NamedTuple):
    place: str
    reason: str


def listed(items: Sequence[Any], most: int = MOST_LISTED) -> Message:
    """The first items, and how many more there are."""
    if len(items) <= most:
        return Message("common.plain", text=list(items))
    return Message("files.and_more", items=list(items[:most]), count=len(items) - most)


def listed_places(places: Sequence[str]) -> Message:
    """Rows of one table are listed by their numbers."""
    rows = [place.parameters for place in places if isinstance(place, Message) and place.key == "files.row"]
    if len(rows) == len(places) and len({row["path"] for row in rows}) == 1:
        return Message("files.row", path=rows[0]["path"], number=listed([row["number"] for row in rows]))
    return listed(places)


def report_left_out(left_out: Sequence[LeftOut], rows: int) -> None:
    """Count the rows that were left out, and list them by their reason."""
    places = defaultdict(list)
    for place, reason in left_out:
        places[reason].append(place)
    lines = [Message("files.left_out", count=len(left_out), rows=rows)]
    lines += [
        Message("common.labelled", label=listed_places(found), text=why) for why, found in places.items()
    ]
    if left_out:
        logger.info("\n  ".join(lines))


class IdTally:
    """Counts the ids of a batch. One pupil may answer several prompts."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str | None]] = set()
        self._repeated: dict[str, None] = {}

    def add(self, name: str, prompt: str | None) -> None:
        if name and (name, prompt) in self._seen:
            self._repeated[shorten(name, 100)] = None
        self._seen.add((name, prompt))

    def report(self) -> None:
        if ids := list(self._repeated):
            logger.warning(Message("files.repeated_ids", count=len(ids), ids=listed(ids)))


def outside_range(
    name: str, values: np.ndarray, places: Sequence[str], low: float, high: float
) -> Message | None:
    """A sentence that names the marks outside the range, if there are any."""
    rows = np.flatnonzero((values < low) | (values > high)).tolist()
    if not rows:
        return None
    marks = listed([f"{mark:g}" for mark in np.unique(values[rows])])
    where = listed_places([places[row] for row in rows])
    return Message("marks.outside", place=where, column=name, marks=marks, low=low, high=high)


def refuse_outside(
    name: str, values: np.ndarray, places: Sequence[str], limits: tuple[float, float] | None
) -> None:
    """Limits that are no range are refused where the scale is made."""
    if limits and limits[0] <= limits[1] and (told := outside_range(name, values, places, *limits)):
        raise ClsiError(told)
