"""The order in which a page is read, and where its paragraphs begin: for typed PDFs and handwriting alike.

Lines run from left to right here, and follow each other downwards. So does vertical writing, once its page
is given a quarter turn anticlockwise.
"""

from collections.abc import Sequence
from itertools import compress
from statistics import median
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_SENTENCE_ENDS = tuple("。！？”」…")
_SHORTEST_COLUMN_LINE = 6  # characters
_FEWEST_COLUMN_LINES = 2


class Fragment(NamedTuple, Generic[T]):
    """Some or all of a line."""

    content: T
    left: float
    right: float
    middle: float  # from the top
    size: float  # of a character


class Margins(NamedTuple):
    """How far a line keeps from each side of its column, in characters."""

    indent: float
    shortfall: float


def columns_of(pieces: Sequence[Fragment[T]]) -> list[list[Fragment[T]]]:
    """From left to right. A heading across several comes with the first, and a footer with the last."""
    long = [piece for piece in pieces if piece.right - piece.left >= _SHORTEST_COLUMN_LINE * piece.size]
    for edge in sorted(piece.right + piece.size / 4 for piece in long):
        left, right = [p for p in long if p.right < edge], [p for p in long if p.left > edge]
        if len(left) < _FEWEST_COLUMN_LINES or not right:
            continue
        top = max(min(piece.middle - piece.size for piece in side) for side in (left, right))
        bottom = min(max(piece.middle + piece.size for piece in side) for side in (left, right))
        across = [piece for piece in pieces if piece.left <= edge <= piece.right]
        beside = sum(top < piece.middle < bottom for piece in left + right)
        if beside < 2 or len(across) >= len(left) or any(top < piece.middle < bottom for piece in across):
            continue
        is_first = [p.right < edge or (p.left <= edge and p.middle <= top) for p in pieces]
        rest = [piece for piece, taken in zip(pieces, is_first, strict=True) if not taken]
        return [list(compress(pieces, is_first)), *columns_of(rest)]
    return [list(pieces)] if pieces else []


def lines_of(column: Sequence[Fragment[T]]) -> list[list[Fragment[T]]]:
    """From top to bottom, each with its pieces from left to right."""
    lines: list[list[Fragment[T]]] = []
    for piece in sorted(column, key=lambda piece: piece.middle):
        widest = max(lines[-1], key=lambda other: other.right - other.left) if lines else None
        if widest and piece.middle - widest.middle < 0.55 * max(piece.size, widest.size):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def margins_of(lines: Sequence[Fragment[T]]) -> list[Margins]:
    """Of the whole lines of one column. A heading may stand further out than the text."""
    size = median(line.size for line in lines)
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    if full := [line for line in lines if line.right - line.left > 0.8 * (right - left)]:
        lefts = sorted(line.left for line in full)
        left, right = lefts[len(full) // 4], median(line.right for line in full)
        if outer := [
            edge for edge in lefts + [line.left for line in lines[1:]] if 1 < (left - edge) / size < 3.5
        ]:
            left = median(outer)  # most paragraphs are of one line, so the usual edge is that of the indent
    return [Margins((line.left - left) / size, (right - line.right) / size) for line in lines]


def paragraph_starts(texts: Sequence[str], margins: Sequence[Margins], ragged: float = 0.5) -> list[bool]:
    """A line goes on into the next if it reaches the right margin, and the next is not indented.

    One that ends a sentence must come within `ragged` characters of the margin.
    """
    goes_on = [
        line.shortfall < (ragged if text.endswith(_SENTENCE_ENDS) else 3)
        or (text.endswith(("，", "、")) and line.shortfall < 3 * ragged)
        for text, line in zip(texts, margins, strict=True)
    ]
    return [not before or line.indent >= 1 for before, line in zip([False, *goes_on], margins, strict=False)]
