"""The tables of workbooks, Word files and web pages, and the text that a document's tables stand for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from clsi.files.headings import is_heading

WIDEST_SPAN = 200  # columns, of a merged cell in a document

_NARROWEST_PAPER = 8  # squares in a row
_SHORT_CELL = 30
_WORD_COUNT = re.compile(r"[(（▲△]?\d+00字?[)）▲△]?")  # printed between the rows of squared paper


class Styled(str):
    """A paragraph or a cell with what its text does not show. A damaged picture is empty."""

    pictures: tuple[bytes, ...] = ()
    is_heading = False  # it is centred, or has a heading's style

    @classmethod
    def of(cls, text: str, pictures: Iterable[bytes], is_heading: bool = False) -> str:
        styled = cls(text)
        styled.pictures, styled.is_heading = tuple(pictures), is_heading
        return styled if styled.pictures or is_heading else text


class Merge(NamedTuple):
    """Its first and last row and column, from 0."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    """A merged cell's text is in its first row and column. `hidden` has the numbers of rows, from 1."""

    rows: list[list[str]] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)

    def fill_down(self) -> None:
        """A value merged down several rows, as a shared prompt often is, belongs to each of them."""
        filled = [any(row) for row in self.rows] if self.merges else []
        for top, left, bottom, _ in self.merges:
            if top < len(self.rows) and left < len(self.rows[top]) and not is_heading(self.rows[top][left]):
                for row in range(top + 1, min(bottom + 1, len(self.rows))):
                    if filled[row] and self.rows[row][left : left + 1] == [""]:
                        self.rows[row][left] = self.rows[top][left]


Block = str | Grid  # a paragraph, or a table


def running_text(blocks: Iterable[Block]) -> str:
    """A line for each paragraph. Squared paper is read as prose, and may go on over several pages."""
    lines: list[str] = []
    squares: list[list[str]] = []
    for block in blocks:
        if isinstance(block, Grid) and _is_squared_paper(block):
            squares += block.rows
        elif not squares or isinstance(block, Grid) or block.strip():
            lines += _paragraphs(squares)
            lines += [block] if isinstance(block, str) else _table_lines(block)
            squares = []
    return "\n".join([*lines, *_paragraphs(squares)])


def _table_lines(grid: Grid) -> Iterator[str]:
    """Short cells share a line, so that `姓名` stays beside the name."""
    for row in grid.rows:
        if cells := [cell for cell in row if cell.strip()]:
            yield ("\t" if max(map(len, cells)) <= _SHORT_CELL else "\n").join(cells)


def _is_squared_paper(grid: Grid) -> bool:
    """A square may also hold a closing mark, or two digits."""
    sizes = [len(text) for row in grid.rows for cell in row if (text := cell.strip())]
    wide = max(map(len, grid.rows), default=0) >= _NARROWEST_PAPER
    return wide and sizes.count(1) >= 0.8 * len(sizes)


def _paragraphs(rows: list[list[str]]) -> list[str]:
    """A paragraph begins at an indent, or after a row that stops short."""
    paragraphs: list[str] = []
    ended = True
    for row in rows:
        cells = [cell.strip() for cell in row]
        if _WORD_COUNT.fullmatch("".join(cells)) or not any(cells):
            continue
        line = "".join("" if _WORD_COUNT.fullmatch(cell) else cell or " " for cell in cells)
        if ended or line.startswith("  "):
            paragraphs.append("")
        paragraphs[-1] += line.strip()
        ended = line.endswith("  ")
    return paragraphs
