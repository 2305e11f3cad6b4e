"""The pages of a handwritten essay, and where each character of its text lies on them."""

import json
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, Self

from clsi.files.documents.essay_parts import Span

ILLEGIBLE = "□"  # stands in the text for writing that could not be read at all


@dataclass(frozen=True)
class Page:
    """One side of a sheet. `jpeg` is upright once it has been read, of a modest size, and has no EXIF."""

    name: str
    jpeg: bytes = field(repr=False)


class Box(NamedTuple):
    """A place on one of an essay's pages, counted from 0. Its edges are shares of the width and height."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Written(NamedTuple):
    """One character on the paper. `others` are what else it might be, the likeliest first."""

    box: Box
    unsure: bool = False
    others: str = ""


class SetAside(NamedTuple):
    """A line that was read, and judged to be no part of the essay."""

    box: Box
    text: str


@dataclass(frozen=True)
class Transcription:
    """`characters` has an item for each character of the essay's text: None for a line break or an indent."""

    characters: tuple[Written | None, ...] = field(repr=False)
    left_out: tuple[SetAside, ...] = ()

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
        return json.dumps({"characters": self.characters, "left_out": self.left_out}, ensure_ascii=False)

    @classmethod
    def from_json(cls, stored: str) -> Self:
        fields = json.loads(stored)
        return cls(
            tuple(item and Written(Box(*item[0]), *item[1:]) for item in fields["characters"]),
            tuple(SetAside(Box(*box), text) for box, text in fields["left_out"]),
        )
