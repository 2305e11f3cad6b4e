"""CSV and workbooks in which text stays text."""

import csv
import io
import logging
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from clsi.errors import ClsiError
from clsi.files.headings import HEADINGS, heading_key
from clsi.files.outputs.receipts import output_file
from clsi.messages import Message
from clsi.storage.disk import scratch_folder
from clsi.storage.spool import spool
from clsi.text.terminal import printable, width

logger = logging.getLogger(__name__)

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_LENGTH = 32_767

Cell = str | float

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,8})(\.[0-9]{1,6})?")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FRAGILE_DIGITS = re.compile(r"0[0-9]+|[0-9]{12,}")
_TEXT_HEADINGS = frozenset().union(*HEADINGS["id"], *HEADINGS["text"], *HEADINGS["prompt"])


@contextmanager
def _grid(records: Iterable[dict[str, Cell]]) -> Iterator[Iterator[list[Cell]]]:
    """The header and the rows. They wait for the last, which may bring a new column."""
    names: dict[str, Cell] = {}
    with spool() as waiting:
        for record in records:
            names |= dict.fromkeys(record, "")
            waiting.add(record, sum(len(cell) for cell in record.values() if isinstance(cell, str)))
        rows = ([record.get(name, "") for name in names] for record in waiting)
        yield chain([list(names)] if names else [], rows)


def _redirected_to_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except (OSError, ValueError):
        return False


def _csv_cell(cell: Cell, on_screen: bool) -> Cell:
    if not isinstance(cell, str):
        return cell
    if on_screen:
        cell = printable(cell.replace("\r\n", "\n"))
    return "'" + cell if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell) else cell


def csv_lines(records: Iterable[dict[str, Cell]], path: Path | None) -> Iterator[str]:
    """A file starts with the byte order mark by which Excel and WPS know UTF-8. A pipe does not."""
    to_file = bool(path) or _redirected_to_file()
    fragile = None
    with _grid(records) as rows:
        if to_file:
            yield "\ufeff"
        for row in rows:
            line = io.StringIO()
            csv.writer(line).writerow(_csv_cell(cell, not to_file) for cell in row)
            yield line.getvalue() if to_file else line.getvalue().removesuffix("\r\n") + "\n"
            fragile = fragile or next(
                (c for c in row if isinstance(c, str) and _FRAGILE_DIGITS.fullmatch(c)), None
            )
    if path and fragile:
        logger.info(Message("output.fragile_digits", cell=fragile))


def write_workbook(records: Iterable[dict[str, Cell]], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # It is finished in the temporary folder, so that it is known which of the two disks is full.
    with _grid(records) as rows, scratch_folder() as scratch, (scratch / "book").open("w+b") as finished:
        workbook = Workbook(finished, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = workbook.add_worksheet()
        try:
            _fill_sheet(workbook, sheet, rows, path)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from error
        finally:
            sheet.row_data_fh.close()  # Windows would not delete the folder
        finished.seek(0)
        with output_file(path) as file:
            shutil.copyfileobj(finished, file)


def too_large(path: Path | None) -> ClsiError:
    return ClsiError(Message("output.too_large", path=path, rows=EXCEL_ROWS, columns=EXCEL_COLUMNS))


def _fill_sheet(workbook: Any, sheet: Any, rows: Iterator[list[Cell]], path: Path) -> None:
    as_text = workbook.add_format({"num_format": "@"})
    header = list(map(str, next(rows, [])))
    textual = [heading_key(name) in _TEXT_HEADINGS for name in header]
    widths = list(map(width, header))
    bold = workbook.add_format({"bold": True})
    for column, name in enumerate(header):
        _write_string(sheet, 0, column, name, bold)
    for number, row in enumerate(rows, 1):
        if number >= EXCEL_ROWS or len(row) > EXCEL_COLUMNS:
            raise too_large(path)
        for column, cell in enumerate(row):
            if not isinstance(cell, str) or (not textual[column] and _NUMBER.fullmatch(cell)):
                sheet.write_number(number, column, float(cell))
            elif cell:
                if len(cell) > EXCEL_CELL_LENGTH:
                    logger.warning(
                        Message("output.cut_cell", path=path, row=number + 1, column=header[column])
                    )
                # Excel shows a long cell as #### if its format is Text.
                _write_string(sheet, number, column, cell, as_text if len(cell) < 256 else None)
                widths[column] = max(widths[column], width(cell[:40]) if number < 200 else 0)
    for column, room in enumerate(widths):
        sheet.set_column(column, column, min(max(room, 8), 50) + 2)
    sheet.freeze_panes(1, 0)


def _write_string(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    text = text.encode("utf-8", "backslashreplace").decode()[:EXCEL_CELL_LENGTH]
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
