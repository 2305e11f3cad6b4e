"""Tables in any of the formats that people keep them in."""

import csv
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from clsi.errors import ClsiError
from clsi.files.headings import is_heading
from clsi.files.source import OFFICE_97_SIGNATURE, ZIP_SIGNATURE, Source

logger = logging.getLogger(__name__)

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".et", *JSON_SUFFIXES)
MAX_CELL_LENGTH = 20_000_000
SAMPLE_ROWS = 30


class Row(NamedTuple):
    """`number` is the one that a spreadsheet shows beside the row."""

    number: int
    cells: dict[str, str]


class _Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def headings(self) -> int:
        return sum(map(is_heading, set(self.cells)))


@dataclass
class Table:
    """Each call of `rows` reads the table afresh, one row at a time. Empty rows are skipped."""

    path: Path
    header: list[str]
    rows: Callable[[], Iterator[Row]]

    @cached_property
    def _first_rows(self) -> list[Row]:
        return list(islice(self.rows(), SAMPLE_ROWS))

    def sample(self, column: str) -> list[str]:
        """The cells of `column` in the first rows, without the blank ones."""
        return [cell for row in self._first_rows if (cell := row.cells.get(column, "").strip())]

    def place(self, row: Row) -> str:
        return f"{self.path}, row {row.number}"


def read_table(path: Path | str, encoding: str | None = None) -> Table:
    """A workbook, delimited text or JSON, told apart by what the file holds."""
    return table_from(Source(Path(path), encoding))


def table_from(source: Source) -> Table:
    if source.path.is_dir():
        raise ClsiError(f"{source.name} is a folder. Name a table: a score sheet can list the essay files.")
    if source.head.startswith((ZIP_SIGNATURE, OFFICE_97_SIGNATURE)):
        return _workbook_table(source)
    with source.open_text() as text:
        start = text.read(4096).lstrip()
    if start.lower().startswith(("<html", "<!doctype", "<?xml", "<table", "<meta")):
        raise ClsiError(f"{source.name} is a web page or XML. Open it in a spreadsheet and save it as .xlsx.")
    if "".join(start.split()).startswith(('{"', "[{")) or source.path.suffix.lower() in JSON_SUFFIXES:
        return _json_table(source, is_list=start.startswith("["))
    return _delimited_table(source)


def _lines(rows: Iterable[list[str]]) -> Iterator[_Line]:
    return (_Line(number, cells) for number, cells in enumerate(rows, 1) if any(map(str.strip, cells)))


def _find_header(sample: list[_Line]) -> _Line:
    """The row with most known headings, or else the first that is too full to be a title."""
    best = max(sample, key=lambda line: line.headings)
    widest = max(line.filled for line in sample)
    if best.headings >= min(2, widest) or (best.headings and best is sample[0]):
        return best
    return next(line for line in sample if 2 * line.filled > widest)


def _names(headings: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = heading = heading.strip() or f"column {number}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{heading} ({copy})"
        names[name] = None
    return list(names)


def _grid_table(source: Source, lines: Callable[[], Iterator[_Line]]) -> Table:
    sample = list(islice(lines(), SAMPLE_ROWS))
    if not sample:
        raise ClsiError(f"{source.name} is empty.")
    top = _find_header(sample)
    names = _names(top.cells)
    body = [line.cells for line in sample if line.number >= top.number]
    unused = [
        name for i, name in enumerate(names) if not any("".join(row[i : i + 1]).strip() for row in body)
    ]

    def rows() -> Iterator[Row]:
        for number, cells in lines():
            if number <= top.number or (cells == top.cells and top.filled > 1):  # repeated on each page
                continue
            if any(map(str.strip, cells[len(names) :])):
                raise ClsiError(
                    f"{source.name}, row {number}: {len(cells)} cells under a header of {len(names)}. "
                    "Put quotes around a cell that holds the separator, or give each column a heading."
                )
            row = dict(zip(names, cells + [""] * (len(names) - len(cells)), strict=False))
            for name in unused:
                if not row[name].strip():
                    del row[name]
            yield Row(number, row)

    return Table(source.path, [name for name in names if name not in unused], rows)


def _workbook_table(source: Source) -> Table:
    from clsi.files.office import read_sheets

    def likeness(name: str) -> int:
        return min(2, max((line.headings for line in islice(_lines(sheets[name]), SAMPLE_ROWS)), default=0))

    sheets = dict(read_sheets(source))
    if not sheets:
        raise ClsiError(f"{source.name} is empty.")
    chosen = max(sheets, key=likeness)
    if others := ", ".join(name for name in sheets if name != chosen):
        logger.warning(f"{source.name}: only the sheet {chosen} is read, not {others}.")
    return _grid_table(source, partial(_lines, sheets[chosen]))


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
                f"{source.name}, row {number}: a double quote is unmatched, or a cell is too long ({error}). "
                'Put the whole cell in quotes, and write each quote inside it as "".'
            ) from error


def _delimited_table(source: Source) -> Table:
    """The separator is the one that gives most known headings, and then most rows as wide as the header."""

    def sample(delimiter: str) -> list[_Line]:
        return list(islice(_lines(_delimited_rows(source, delimiter=delimiter)), SAMPLE_ROWS))

    def fit(delimiter: str) -> tuple[int, int, int]:
        if not (lines := samples[delimiter]):
            return 0, 0, 0
        top = _find_header(lines)
        even = sum(len(line.cells) == len(top.cells) > 1 for line in lines)
        return top.headings, -top.number if top.headings else 0, even

    delimiters = "\t,;|" if source.path.suffix.lower() in (".tsv", ".tab") else ",\t;|"
    samples = {delimiter: sample(delimiter) for delimiter in delimiters}
    delimiter = max(delimiters, key=fit)
    later_headings = _find_header(samples[delimiter]).cells[1:] if samples[delimiter] else []
    spaced = bool(later_headings) and all(heading.startswith(" ") for heading in later_headings)
    dialect = {"delimiter": delimiter, "skipinitialspace": spaced, "strict": True}
    return _grid_table(source, lambda: _lines(_delimited_rows(source, **dialect)))


def _json_table(source: Source, is_list: bool) -> Table:
    def parse(text: str, place: str) -> Any:
        try:
            return json.loads(text, parse_int=str, parse_float=str, parse_constant=str, strict=False)
        except (ValueError, RecursionError) as error:
            raise ClsiError(f"{place}: not JSON ({error}). Write one object on each line.") from error

    def objects() -> Iterator[tuple[int, Any]]:
        with source.open_text() as text:
            if is_list:
                yield from enumerate(parse(text.read(), source.name), 1)
                return
            for number, line in enumerate(text, 1):
                if line.strip():
                    yield number, parse(line.lstrip("\ufeff"), f"{source.name}, row {number}")

    def rows() -> Iterator[Row]:
        for number, record in objects():
            if not isinstance(record, dict):
                raise ClsiError(f'{source.name}, row {number}: expected an object such as {{"text": "..."}}.')
            cells = {key.strip(): _json_cell(value) for key, value in record.items()}
            if any(map(str.strip, cells.values())):
                yield Row(number, dict.fromkeys(header, "") | cells)

    header: list[str] = []
    header = list({name: None for row in rows() for name in row.cells})
    if not header:
        raise ClsiError(f"{source.name} is empty.")
    return Table(source.path, header, rows)


def _json_cell(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)  # an essay as a list of paragraphs
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON can hold half an emoji
