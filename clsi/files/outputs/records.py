"""Results, written for a terminal, a spreadsheet or another program."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from clsi.errors import ClsiError
from clsi.files.headings import heading
from clsi.files.outputs.receipts import output_file
from clsi.messages import Message, data_language
from clsi.storage.disk import is_full
from clsi.text.terminal import printable, table_lines

FORMATS = ("table", "csv", "json", "xlsx")

Record = Mapping[str, Any]
Item = TypeVar("Item")

_SUFFIX_FORMATS = {".csv": "csv", ".json": "json", ".xlsx": "xlsx", ".txt": "table"}
_UNWRITTEN_SUFFIXES = (".xls", ".et", ".ods", ".tsv", ".jsonl", ".docx", ".pdf")
_OBEYED_BY_TERMINALS = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")  # JSON leaves these as they are


def choose_format(format: str | None, path: Path | None) -> str:
    """The format asked for, or else the one that the suffix names: CSV in a file, a table on the screen."""
    suffix = path.suffix.lower() if path else ""
    if suffix == ".xlsx" and format not in (None, "xlsx"):
        raise ClsiError(Message("output.not_a_workbook", path=path, format=format))
    if format == "xlsx" and path is None:
        raise ClsiError(Message("output.workbook_needs_file"))
    if format is None and suffix in _UNWRITTEN_SUFFIXES:
        raise ClsiError(Message("output.unwritten_suffix", suffix=suffix))
    return format or _SUFFIX_FORMATS.get(suffix, "csv" if path else "table")


def with_headings(record: Record, lang: str | None = None) -> dict[str, Any]:
    return {heading(key, lang): value for key, value in record.items()}


def with_cells(cells: Mapping[str, str], results: Record) -> dict[str, Any]:
    """An essay's cells, then its results. A heading that a result takes becomes, say, `score (input)`."""
    results, own_id = with_headings(results), heading("id")
    record: dict[str, Any] = {own_id: results[own_id]} if own_id in results and own_id not in cells else {}
    for name, cell in cells.items():
        if name in results and not (name == own_id and cell.strip() == results[own_id]):
            while name in results or name in cells or name in record:
                name = heading("input").format(name=name)
        record[name] = cell
    return record | results


def write_records(records: Iterable[Record], format: str | None, path: Path | None) -> None:
    """Write `records` without holding them in memory, to standard output if `path` is None."""
    format = choose_format(format, path)
    if format == "json":
        _write(_json_list(records), path)
    elif format == "table":
        _write(
            table_lines({name: _cell(value) for name, value in record.items()} for record in records), path
        )
    else:
        from clsi.files.outputs import spreadsheets

        rows = ({name: _cell(value) for name, value in record.items()} for record in records)
        if path and format == "xlsx":
            spreadsheets.write_workbook(rows, path)
        else:
            _write(spreadsheets.csv_lines(rows, path), path)


def write_json(value: Any, path: Path | None) -> None:
    _write([json_text(value, indent=2), "\n"], path)


def write_text(text: str, path: Path | None) -> None:
    """Write `text` as it is to a file, or without its control characters to standard output."""
    _write([text if path else printable(text.replace("\r\n", "\n"))], path)


def write_each(
    items: Iterable[Item],
    format: str,
    path: Path | None,
    as_json: Callable[[Item], Record],
    as_row: Callable[[Item], Record],
    as_lines: Callable[[Item], Iterable[str]],
) -> None:
    """A record for each item, or for a table its lines, whose colours are kept only for a terminal."""
    if format != "table":
        write_records(map(as_json if format == "json" else as_row, items), format, path)
        return
    text = "".join(line for item in items for line in as_lines(item))
    if path or not sys.stdout.isatty():
        write_text(click.unstyle(text), path)
    else:
        click.echo(text, nl=False)


def _write(pieces: Iterable[str], path: Path | None) -> None:
    encoded = (piece.encode("utf-8", "backslashreplace") for piece in pieces)
    if path:
        with output_file(path) as file:
            file.writelines(encoded)
    elif hasattr(sys.stdout, "buffer"):
        try:
            sys.stdout.flush()
            sys.stdout.buffer.writelines(encoded)
            sys.stdout.buffer.flush()
        except OSError as error:
            if not is_full(error):
                raise
            raise ClsiError(Message("disk.redirected_full")) from error
    else:
        sys.stdout.writelines(pieces)


def _plain(value: Any) -> Any:
    """`value` in Python's own types, with None for a number that is not finite."""
    if isinstance(value, Message):
        return value.to(data_language())
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value


def json_text(value: Any, indent: int | None = None) -> str:
    text = json.dumps(_plain(value), ensure_ascii=False, allow_nan=False, indent=indent)
    return _OBEYED_BY_TERMINALS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _json_list(records: Iterable[Record]) -> Iterator[str]:
    empty = True
    for record in records:
        yield ("[\n  " if empty else ",\n  ") + json_text(record)
        empty = False
    yield "[]\n" if empty else "\n]\n"


def _cell(value: Any) -> str | float:
    """One cell: a number or a text."""
    if type(value) in (str, int):  # most are, and a large sheet has millions
        return value
    value = _plain(value)
    if isinstance(value, list):
        return "; ".join(str(_cell(item)) for item in value)
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_cell(item)}" for key, item in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    return "" if value is None else value if isinstance(value, int | float) else str(value)
