"""Word documents and workbooks, refused before they are unpacked if they are too large."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from clsi.errors import ClsiError
from clsi.files.headings import is_heading
from clsi.files.source import ZIP_SIGNATURE, Source

MAX_DOCX_BYTES = 200_000_000
MAX_DOCX_XML_BYTES = 30_000_000
MAX_WORKBOOK_BYTES = 500_000_000
MAX_SHEET_CELLS = 30_000_000

_STYLES = "xl/styles.xml"
_PADDED_FORMAT = re.compile(rb'formatCode="00+"')
_CELL_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["']""")
_NOT_THE_ESSAY = " or ".join(
    f"local-name()='{name}'" for name in ("del", "moveFrom", "rt", "txbxContent")
)  # tracked deletions, pinyin guides and text boxes


@contextmanager
def _parsing(source: Source, kind: str) -> Iterator[IO[bytes]]:
    with source.open() as file:
        try:
            yield file
        except (ClsiError, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # the parsers share no error type, and Rust's panics are no Exception
            raise ClsiError(
                f"cannot read {source.name} as {kind}: it is damaged, has a password, or is something else."
            ) from error


def _check_size(source: Source, size: int, limit: int, remedy: str) -> None:
    if size > limit:
        raise ClsiError(f"{source.name} unpacks to more than the limit of {limit // 10**6} MB. {remedy}")


def read_docx(source: Source) -> str:
    """The paragraphs of the body and its tables, a line each, with tracked changes accepted."""
    import docx

    with _parsing(source, "a Word document") as file:
        parts = zipfile.ZipFile(file).infolist()
        xml = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
        for counted, limit in ((parts, MAX_DOCX_BYTES), (xml, MAX_DOCX_XML_BYTES)):
            _check_size(source, sum(part.file_size for part in counted), limit, "Save it as .txt.")
        paragraphs = docx.Document(file).element.body.xpath(f".//w:p[not(ancestor::*[{_NOT_THE_ESSAY}])]")
        runs = f".//w:r[not(ancestor::*[{_NOT_THE_ESSAY}])]"
        return "\n".join("".join(run.text for run in paragraph.xpath(runs)) for paragraph in paragraphs)


def read_sheets(source: Source) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and the rows of each visible sheet that is not empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _parsing(source, "a workbook") as file:
        padded = False
        if source.head.startswith(ZIP_SIGNATURE):
            archive = zipfile.ZipFile(file)
            _check_workbook(source, archive)
            padded = _STYLES in archive.namelist() and bool(_PADDED_FORMAT.search(archive.read(_STYLES)))
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            with _parsing(source, "a workbook") as file:
                rows = _rows(workbook.get_sheet_by_name(about.name))
                if padded:
                    _restore_zeros(rows, file, about.name)
            if any(rows):
                yield about.name, rows


def _check_workbook(source: Source, archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full grid, so one stray cell far from the others could take all memory."""
    parts = archive.infolist()
    if "xl/workbook.xml" not in archive.namelist() and "word/document.xml" in archive.namelist():
        raise ClsiError(f"{source.name} is a Word document, not a table.")
    _check_size(source, sum(part.file_size for part in parts), MAX_WORKBOOK_BYTES, "Save it as CSV.")
    for part in parts:
        if "worksheets/" in part.filename:
            filled = re.sub(rb"<c [^<>]*/>", b"", archive.read(part))
            rows, letters = 0, set()
            for cell in _CELL_REFERENCE.finditer(filled):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            columns = max(map(_column_number, letters), default=0)
            if rows * columns > MAX_SHEET_CELLS:
                raise ClsiError(
                    f"{source.name} has a sheet of {rows:,} rows by {columns:,} columns, past the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Delete the stray cells far below or beside the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: Any) -> list[list[str]]:
    """A value merged down several rows, as a shared prompt often is, belongs to each of them."""
    rows = [
        list(map(_cell_text, row)) if row.count("") < len(row) else []
        for row in sheet.to_python(skip_empty_area=False)
    ]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]) and not is_heading(rows[top][left]):
            for row in filter(None, rows[top + 1 : bottom + 1]):
                row[left] = rows[top][left]
    return rows


def _restore_zeros(rows: list[list[str]], file: IO[bytes], name: str) -> None:
    """The number 7 in the format 000 is the id 007. Only openpyxl, which is slower, tells a cell's format."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        sheet = openpyxl.load_workbook(file, read_only=True, data_only=True)[name]
        sheet.reset_dimensions()
        for row, cells in zip(rows, sheet.iter_rows(), strict=False):
            for column, cell in enumerate(cells[: len(row)]):
                if cell.data_type == "n" and row[column].isdigit() and set(cell.number_format or "") == {"0"}:
                    row[column] = row[column].zfill(len(cell.number_format))


def _cell_text(value: object) -> str:
    """A value as a spreadsheet shows it. Past 15 digits a number is inexact, and is written as 1.1E+17."""
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value:.15G}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ")
    return str(value)
