"""The pages of a handwritten essay, and where each character of its text lies on them."""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self

from clsi.text.spans import Span

MOST_UNSURE = 0.2  # of an essay's characters, for it to be scored and checked
ILLEGIBLE = "□"  # stands in the text for writing that could not be read at all


@dataclass(frozen=True)
class Page:
    """One side of a sheet. `jpeg` is upright once it has been read, of a modest size, and has no EXIF.

    It is empty if the picture was damaged.
    """

    name: str
    jpeg: bytes = field(repr=False)
    is_upright: bool = False  # the teacher has turned it, so it is read as it stands


class Box(NamedTuple):
    """A place on one of an essay's pages, counted from 0. Its edges are shares of the width and height."""

    page: int
    left: float
    top: float
    right: float
    bottom: float

    def turned(self, quarters: int) -> "Box":
        """Once its page is turned anticlockwise."""
        if not quarters % 4:
            return self
        edges = self.top, 1 - self.right, self.bottom, 1 - self.left
        return Box(self.page, *(round(edge, 4) for edge in edges)).turned(quarters - 1)


class Written(NamedTuple):
    """One character on the paper. `others` are what else it might be, the likeliest first."""

    box: Box
    unsure: bool = False
    others: str = ""


class SetAside(NamedTuple):
    """A line that was read, and judged to be no part of the essay."""

    box: Box
    text: str


class Query(NamedTuple):
    """Why these pages may not be one whole essay, which only the teacher can settle."""

    kind: str  # its entry in the catalogue's table `page_queries`
    page: str  # the name of the page that raised it


@dataclass(frozen=True)
class Transcription:
    """`characters` has an item for each character of the essay's text: None for a line break or an indent."""

    characters: tuple[Written | None, ...] = field(repr=False)
    left_out: tuple[SetAside, ...] = ()
    signature: str = ""  # the name and number that are filled in on the sheet
    queries: tuple[Query, ...] = ()
    starts_midway: bool = False  # its first line is not indented, so it may go on from another page

    @cached_property
    def unsure_share(self) -> float:
        written = [one.unsure for one in self.characters if one]
        return sum(written) / max(len(written), 1)

    @property
    def is_legible(self) -> bool:
        return self.unsure_share <= MOST_UNSURE

    @property
    def unsure(self) -> tuple[Span, ...]:
        spans, start = [], 0
        for unsure, run in groupby(bool(written and written.unsure) for written in self.characters):
            end = start + len(list(run))
            if unsure:
                spans.append(Span(start, end))
            start = end
        return tuple(spans)

    def touches_unsure(self, start: int, end: int) -> bool:
        """Whether a span holds an unsure character or, if it is empty, stands beside one."""
        if start == end:
            start, end = max(start - 1, 0), end + 1
        return any(written and written.unsure for written in self.characters[start:end])

    def to_json(self) -> str:
        return json.dumps({one.name: getattr(self, one.name) for one in fields(self)}, ensure_ascii=False)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        parts = json.loads(stored)
        return cls(
            tuple(item and Written(Box(*item[0]), *item[1:]) for item in parts["characters"]),
            tuple(SetAside(Box(*box), text) for box, text in parts["left_out"]),
            parts["signature"],
            tuple(Query(*query) for query in parts["queries"]),
            parts["starts_midway"],
        )
