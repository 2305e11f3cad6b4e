"""Workbooks, refused before they are unpacked if they are too large.

Calamine gives the values. What it passes over is read from the file itself: formats, errors, formulas with no
saved result, pictures, and hidden rows.
"""

import datetime
import io
import logging
import re
from collections.abc import Callable
from functools import partial
from typing import IO

from lxml import etree
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from clsi.files.cells import UnsavedFormula
from clsi.files.documents.pictured import pictures_in
from clsi.files.grids import Grid, Merge, Styled
from clsi.files.office_zip import Package, attribute, check_size
from clsi.files.source import ZIP_SIGNATURE, Source, Unreadable
from clsi.files.tables.cell_pictures import CellPictures, join_pages
from clsi.files.tables.number_formats import general, pattern, shown
from clsi.messages import Message

logger = logging.getLogger(__name__)

MAX_WORKBOOK_BYTES = 500_000_000
MAX_SHEET_CELLS = 30_000_000

_BOOK = "xl/workbook.xml"
_BUILT_IN_FORMATS = {"1": "0", "2": "0.00", "3": "#,##0", "4": "#,##0.00", "9": "0%", "10": "0.00%"}
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["']""")
_PASSED_OVER = re.compile(rb"""t=["']e["']|[<:]f[ >]|hidden=["'][1t]""")


def read_sheets(source: Source, choose: Callable[[dict[str, Grid]], list[str]]) -> dict[str, Grid]:
    """The visible sheets that `choose` names. A warning names the others."""
    with source.parsing("damaged_workbook") as file:
        has_merges = True
        if source.head.startswith(ZIP_SIGNATURE):
            _check_workbook(source, package := Package(file))
            has_merges = "mimetype" not in package.parts  # calamine reads none from .ods
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = [about for about in workbook.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        hidden = [about.name for about in sheets if about.visible == SheetVisibleEnum.Hidden]
        visible = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
        grids = {name: _grid(workbook, name, has_merges) for name in visible}
    filled = [name for name in visible if any(grids[name].rows)]
    if not filled:
        raise source.unreadable("hidden_sheets" if hidden else "empty")
    chosen = choose({name: grids[name] for name in filled})
    if others := [name for name in (*filled, *hidden) if name not in chosen]:
        logger.warning(Message("tables.one_sheet", name=source.name, sheet=chosen, others=others))
    try:
        for name in chosen:
            with source.parsing("formats") as file:
                (_show_xlsx if source.head.startswith(ZIP_SIGNATURE) else _show_xls)(file, name, grids[name])
    except Unreadable as error:
        logger.warning(error.args[0])
    return {name: join_pages(grids[name]) for name in chosen}


def _check_workbook(source: Source, package: Package) -> None:
    """A sheet is loaded as a full grid, so one stray cell far from the others could take all memory."""
    check_size(source, package.parts.values(), MAX_WORKBOOK_BYTES, "large_workbook")
    for name in package.parts:
        if "worksheets/" in name:
            rows, letters = 0, set()
            for cell in _CELL_REFERENCE.finditer(re.sub(rb"<c [^<>]*/>", b"", package.read(name))):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            columns = max(map(_column_number, letters), default=0)
            if rows * columns > MAX_SHEET_CELLS:
                raise source.unreadable("large_sheet", rows=rows, columns=columns, cells=MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _grid(workbook: CalamineWorkbook, name: str, has_merges: bool) -> Grid:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
    rows = [
        list(map(_cell_text, row)) if row.count("") < len(row) else []
        for row in sheet.to_python(skip_empty_area=False)
    ]
    return Grid(
        rows, [Merge(*first, *last) for first, last in sheet.merged_cell_ranges] if has_merges else []
    )


def _cell_text(value: object) -> str:
    if isinstance(value, float | int) and not isinstance(value, bool):
        return general(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    return str(value)


def _put(grid: Grid, row: int, column: int, text: str) -> None:
    grid.rows += [[] for _ in range(row + 1 - len(grid.rows))]
    grid.rows[row] += [""] * (column + 1 - len(grid.rows[row]))
    grid.rows[row][column] = text


def _add_picture(grid: Grid, row: int, column: int, picture: bytes) -> None:
    cell = grid.rows[row][column] if column < len(grid.rows[row]) else ""
    _put(grid, row, column, Styled.of(cell, [*pictures_in([cell]), picture]))


def _show_xlsx(file: IO[bytes], sheet: str, grid: Grid) -> None:
    package = Package(file)
    if _BOOK not in package.parts:  # .xlsb or .ods
        return
    book, links = package.xml(_BOOK), package.links(_BOOK)
    entry = next(entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    part, pictures = links[attribute(entry, "id")], CellPictures(package)
    for row, column, picture in pictures.floating(part):
        if row < len(grid.rows) and grid.rows[row]:
            _add_picture(grid, row, column, picture)
    content, formats = package.read(part), _formats(package, links.get("styles"))
    if not formats and not _PASSED_OVER.search(content):
        return
    # A program that cannot calculate saves 0 for every formula, and asks the spreadsheet to do it on opening.
    uncalculated = attribute(book.find("{*}calcPr"), "fullCalcOnLoad") in ("1", "true")
    zeros, row = [], -1
    for _, element in etree.iterparse(io.BytesIO(content), tag="{*}row", resolve_entities=False):
        row, column = int(element.get("r", row + 2)) - 1, -1
        if element.get("hidden") in ("1", "true"):
            grid.hidden.append(row + 1)
        for cell in element.iterfind("{*}c"):
            column = (
                _column_number(cell.get("r", "").rstrip("0123456789").encode()) - 1
                if cell.get("r")
                else column + 1
            )
            kind, value, formula = cell.get("t", "n"), cell.findtext("{*}v"), cell.findtext("{*}f")
            if (formula or kind == "e") and (own := pictures.of(cell)) is not None:
                _put(grid, row, column, Styled.of("", [own]))
                continue
            if kind == "e" and value:
                _put(grid, row, column, value)
            elif kind == "n" and value and cell.get("s") in formats:
                _put(grid, row, column, shown(float(value), formats[cell.get("s")]))
            if formula is not None:
                unsaved = partial(_put, grid, row, column, UnsavedFormula(f"={formula}"))
                if value is None or (not value and kind != "str"):
                    unsaved()
                elif value == "0":
                    zeros.append(unsaved)
                elif kind == "n":
                    uncalculated = False
        element.clear()
    for unsaved in zeros if uncalculated else ():
        unsaved()


def _formats(package: Package, part: str | None) -> dict[str, str]:
    """By a cell's style, the number formats that change what is shown."""
    if part is None:
        return {}
    styles = package.xml(part)
    own = {
        code.get("numFmtId"): code.get("formatCode", "") for code in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    known = _BUILT_IN_FORMATS | own
    codes = (known.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(style): code for style, code in enumerate(codes) if pattern(code)}


def _show_xls(file: IO[bytes], name: str, grid: Grid) -> None:
    import xlrd

    book = xlrd.open_workbook(file_contents=file.read(), formatting_info=True, logfile=io.StringIO())
    sheet = book.sheet_by_name(name)
    grid.hidden = sorted(row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden)
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                _put(grid, row, column, xlrd.error_text_from_code[cell.value])
            elif cell.ctype == xlrd.XL_CELL_NUMBER:
                code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
                _put(grid, row, column, shown(cell.value, code or ""))
