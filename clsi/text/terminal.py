"""Users' text, made safe to print and set in columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from clsi.text.batches import batches

WIDEST_CELL = 60
_ROWS_MEASURED = 200
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with a space for each character that a terminal would obey. Line feeds stay."""
    return _CONTROLS.sub(" ", text)


def width(text: str) -> int:
    """How many columns of a terminal `text` takes."""
    if text.isascii():
        return len(text)
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def aligned(rows: Sequence[Sequence[str]], right: Collection[int], widths: Sequence[int] = ()) -> list[str]:
    """Rows as lines, with the columns in `right` set right. A cell wider than its column overflows, uncut."""
    rows = [list(map(one_line, row)) for row in rows]
    widths = widths or [max(map(width, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        gap = " " * (widths[column] - width(cell))
        return gap + cell if column in right else cell + gap

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def table_lines(records: Iterable[Mapping[str, str | float]]) -> Iterator[str]:
    """A stream of records under their names. Columns are as wide as the first rows need, up to a point."""
    names: list[str] = []
    for batch in batches(records, _ROWS_MEASURED):
        known, names = names, list(dict.fromkeys([*names, *(name for record in batch for name in record)]))
        cells = [[record.get(name, "") for name in names] for record in batch]
        rows = [[f"{round(c, 4):.15g}" if isinstance(c, float) else str(c) for c in row] for row in cells]
        if names != known:
            rows.insert(0, names)
            widths = [min(WIDEST_CELL, max(map(width, column))) for column in zip(*rows, strict=True)]
            numeric = {n for row in cells for n, cell in enumerate(row) if not isinstance(cell, str)}
        yield from (line + "\n" for line in aligned(rows, numeric, widths))
