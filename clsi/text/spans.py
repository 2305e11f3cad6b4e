"""A stretch of a text."""

from typing import NamedTuple


class Span(NamedTuple):
    """Offsets in code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]
