"""Tables in any of the formats that people keep them in."""

import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from clsi.errors import ClsiError
from clsi.files.documents.pictured import pictures_in
from clsi.files.documents.reading import read_blocks
from clsi.files.formats import Format, format_of
from clsi.files.grids import Block, Grid, Merge, running_text
from clsi.files.headings import HEADINGS, asked_key, is_heading
from clsi.files.notices import listed
from clsi.files.source import Source
from clsi.files.tables.header import Line, find_header, main_line
from clsi.messages import Message

logger = logging.getLogger(__name__)

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".et", ".ods", *JSON_SUFFIXES)
MAX_CELL_LENGTH = 20_000_000
SAMPLE_ROWS = 30
LONG_TEXT = 40  # characters: more than a title or a name has

_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet from dropping an id's zeros


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows beside the row."""

    number: int
    cells: dict[str, str]
    sheet: str = ""  # where the table goes on over several


@dataclass
class Table:
    """Each call of `rows` reads the table afresh, one row at a time. Empty rows are skipped."""

    path: Path
    header: list[str]
    rows: Callable[[], Iterator[Row]]
    groups: dict[str, str] = field(default_factory=dict)  # the upper heading of a column that has two
    is_packed: bool = False  # it came in a zip or an upload, and has no files beside it

    @cached_property
    def _first_rows(self) -> list[Row]:
        return list(islice(self.rows(), SAMPLE_ROWS))

    def sample(self, column: str) -> list[str]:
        """The cells of `column` in the first rows, without the blank ones."""
        return [cell for row in self._first_rows if (cell := row.cells.get(column, "").strip())]

    def has_pictures(self, column: str) -> bool:
        return bool(pictures_in([row.cells.get(column, "") for row in self._first_rows]))

    def place(self, row: Row) -> Message:
        return Message(
            "files.row", path=f"{self.path} [{row.sheet}]" if row.sheet else str(self.path), number=row.number
        )


def read_table(path: Path | str, encoding: str | None = None) -> Table:
    """A workbook, delimited text or JSON, told apart by what the file holds."""
    return table_from(Source(Path(path), encoding))


def table_from(source: Source) -> Table:
    format = Format.ZIP if source.path.is_dir() else format_of(source)
    if format is Format.ZIP:
        raise ClsiError(Message("tables.folder", name=source.name))
    if format in (Format.WORKBOOK, Format.OFFICE_97):
        from clsi.files.tables.workbooks import read_sheets

        return _workbook_table(source, read_sheets(source, _alike))
    if format in (Format.WEB_PAGE, Format.WEB_ARCHIVE, Format.WORD, Format.WORD_XML):
        grids = [block for block in read_blocks(source) if isinstance(block, Grid) and any(block.rows)]
        if grids:
            return _document_table(source, grids)
    if format is not Format.TEXT:
        raise ClsiError(Message("tables.document", name=source.name))
    with source.open_text() as text:
        start = text.read(4096).lstrip()
    if start.startswith("<?xml"):
        raise ClsiError(Message("tables.xml", name=source.name))
    if "".join(start.split()).startswith(('{"', "[{")) or source.path.suffix.lower() in JSON_SUFFIXES:
        return _json_table(source, is_list=start.startswith("["))
    return _delimited_table(source)


def class_table(source: Source, blocks: list[Block]) -> Table | None:
    """A document's table, if the document is mostly that, with a pupil in each row."""
    grids = [block for block in blocks if isinstance(block, Grid) and _lists_pupils(block)]
    if grids and 2 * len(running_text(grids)) > len(running_text(blocks)):
        return _document_table(source, grids)
    return None


def _lists_pupils(grid: Grid) -> bool:
    """One pupil's form has headings too, but down its side."""
    if not (sample := _sample(grid)):
        return False
    top = main_line(sample)
    body = [line for line in sample if line.number > top.number and line.cells != top.cells]
    if (
        not top.headings
        or max(map(len, top.cells)) > LONG_TEXT
        or any(is_heading(line.at(0)) for line in body)
    ):
        return False
    texts = [n for n, cell in enumerate(top.cells) if asked_key(cell) in HEADINGS["text"][0]]
    long = [n for line in body for n, cell in enumerate(line.cells) if len(cell) > LONG_TEXT and top.at(n)]
    return (
        top.filled > 1 and len(body) > 1 and bool(texts or (top.headings > 1 and len(long) > len(set(long))))
    )


def _document_table(source: Source, grids: list[Grid]) -> Table:
    """The table that is most like one, with those that go on under the same header."""
    first = max(grids, key=_likeness)
    header = main_line(_sample(first)).cells if _sample(first) else []
    later = [grid for grid in grids if grid is not first]
    for grid in later:
        if header in grid.rows[:3]:
            grid.fill_down()
            first.rows += grid.rows[grid.rows.index(header) :]
        else:
            logger.warning(Message("tables.one_table", name=source.name))
    return _grid_table(source, first)


def _alike(sheets: dict[str, Grid]) -> list[str]:
    """The sheet that is most like a table, and the others with its header, as when each class has one."""
    samples = {name: _sample(grid) for name, grid in sheets.items()}
    headers = {name: list(filter(None, main_line(one).cells)) for name, one in samples.items() if one}
    first = max(sheets, key=lambda name: _likeness(sheets[name]))
    same = [name for name in headers if headers[name] == headers.get(first)]
    return [name for n, name in enumerate(same) if all(sheets[name] != sheets[o] for o in same[:n])] or [
        first
    ]


def _workbook_table(source: Source, sheets: dict[str, Grid]) -> Table:
    tables = {name: _grid_table(source, grid) for name, grid in sheets.items()}
    first = next(iter(tables.values()))
    if len(tables) == 1:
        return first
    logger.info(Message("tables.sheets", name=source.name, sheets=list(tables)))
    blank = {heading: "" for table in tables.values() for heading in table.header}

    def rows() -> Iterator[Row]:
        for name, table in tables.items():
            yield from (Row(row.number, blank | row.cells, name) for row in table.rows())

    return Table(source.path, list(blank), rows, first.groups, source.is_packed)


def _lines(rows: Iterable[list[str]]) -> Iterator[Line]:
    """Not the empty ones, nor the fence around a table that was copied from a chat."""
    lines = (Line(number, cells) for number, cells in enumerate(rows, 1) if any(map(str.strip, cells)))
    return (line for line in lines if not (line.cells[0].startswith("```") and line.filled == 1))


def _sample(grid: Grid) -> list[Line]:
    return list(islice(_lines(grid.rows), SAMPLE_ROWS))


def _likeness(grid: Grid) -> int:
    return min(2, max((line.headings for line in _sample(grid)), default=0))


def _grid_table(source: Source, grid: Grid) -> Table:
    grid.fill_down()
    filled = {line.number for line in _lines(grid.rows)} if grid.hidden else set()
    if hidden := [number for number in grid.hidden if number in filled]:
        logger.warning(
            Message("tables.hidden_rows", name=source.name, count=len(hidden), rows=listed(hidden))
        )
    width = max(map(len, grid.rows), default=0)
    rows = [row + [""] * (width - len(row)) if 0 < len(row) < width else row for row in grid.rows]
    return _headed_table(source, partial(_lines, rows), grid.merges)


def _headed_table(source: Source, lines: Callable[[], Iterator[Line]], merges: Sequence[Merge] = ()) -> Table:
    sample = list(islice(lines(), SAMPLE_ROWS))
    if not sample:
        raise source.unreadable("empty")
    header, names, groups = find_header(sample, merges)
    body = [line for line in sample if line.number >= header[0].number]
    unused = [name for column, name in enumerate(names) if not any(line.at(column) for line in body)]
    last = header[-1].number
    last += any(line.number == last + 1 and _gives_units(line) for line in body)
    repeated = [line.cells for line in header if line.filled > 1]  # on each page

    def rows() -> Iterator[Row]:
        for number, cells in lines():
            if number <= last or cells in repeated:
                continue
            if any(map(str.strip, cells[len(names) :])):
                raise ClsiError(
                    Message(
                        "tables.wide_row", place=_place(source, number), cells=len(cells), width=len(names)
                    )
                )
            row = dict(zip(names, [*map(_unwrapped, cells), *[""] * (len(names) - len(cells))], strict=False))
            for name in unused:
                if not row[name].strip():
                    del row[name]
            yield Row(number, row)

    return Table(source.path, [name for name in names if name not in unused], rows, groups, source.is_packed)


def _gives_units(line: Line) -> bool:
    """A row under the header that has only dashes, or notes such as `（满分60）` after its first column."""
    cells = [cell.strip(" -—") for cell in line.cells]
    return not cells[0] and all(re.fullmatch("(?:[(（].{1,8}[)）])?", cell) for cell in cells)


def _unwrapped(cell: str) -> str:
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell


def _place(source: Source, number: int) -> Message:
    return Message("files.row", path=source.name, number=number)


def _delimited_rows(source: Source, **dialect: Any) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    number = 1
    with source.open_text() as text:
        try:
            for cells in csv.reader(text, **dialect):
                yield cells
                number += 1
        except csv.Error as error:
            raise ClsiError(
                Message("tables.unmatched_quote", place=_place(source, number), cause=str(error))
            ) from error


def _delimited_table(source: Source) -> Table:
    """The separator is the one that gives most known headings, and then most rows as wide as the header."""

    def sample(delimiter: str) -> list[Line]:
        return list(islice(_lines(_delimited_rows(source, delimiter=delimiter)), SAMPLE_ROWS))

    def fit(delimiter: str) -> tuple[int, int, int]:
        if not (lines := samples[delimiter]):
            return 0, 0, 0
        top = main_line(lines)
        even = sum(len(line.cells) == len(top.cells) > 1 for line in lines)
        return top.headings, -top.number if top.headings else 0, even

    delimiters = "\t,;|" if source.path.suffix.lower() in (".tsv", ".tab") else ",\t;|"
    samples = {delimiter: sample(delimiter) for delimiter in delimiters}
    delimiter = max(delimiters, key=fit)
    later_headings = main_line(samples[delimiter]).cells[1:] if samples[delimiter] else []
    spaced = bool(later_headings) and all(heading.startswith(" ") for heading in later_headings)
    dialect = {"delimiter": delimiter, "skipinitialspace": spaced, "strict": True}
    return _headed_table(source, lambda: _lines(_delimited_rows(source, **dialect)))


def _json_table(source: Source, is_list: bool) -> Table:
    def parse(text: str, place: str) -> Any:
        try:
            return json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
        except (ValueError, RecursionError) as error:
            raise ClsiError(Message("tables.not_json", place=place, cause=str(error))) from error

    def objects() -> Iterator[tuple[int, Any]]:
        with source.open_text() as text:
            if is_list:
                yield from enumerate(parse(text.read(), source.name), 1)
                return
            for number, line in enumerate(text, 1):
                if line.strip():
                    yield number, parse(line.lstrip("\ufeff"), _place(source, number))

    def rows() -> Iterator[Row]:
        for number, record in objects():
            if not isinstance(record, dict):
                raise ClsiError(Message("tables.not_an_object", place=_place(source, number)))
            cells = {key.strip(): _json_cell(value) for key, value in record.items()}
            if any(map(str.strip, cells.values())):
                yield Row(number, dict.fromkeys(header, "") | cells)

    header: list[str] = []
    header = list({name: None for row in rows() for name in row.cells})
    if not header:
        raise source.unreadable("empty")
    return Table(source.path, header, rows, is_packed=source.is_packed)


def _json_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)  # an essay as a list of paragraphs
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON can hold half an emoji
