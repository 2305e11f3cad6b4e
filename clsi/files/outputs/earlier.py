"""Telling results that clsi wrote from a person's own workbook, CSV or text.

Results carry no signature, which would be in the way of the programs that read them. They are known by their
shape, so those of an earlier release, or from another computer, are known too.
"""

import csv
import json
import re
import zipfile
from collections.abc import Collection, Iterable
from itertools import islice
from pathlib import Path

from clsi.files.essays.teachers_mark import is_corrected
from clsi.files.headings import HEADINGS, heading_key
from clsi.files.outputs.records import heading
from clsi.files.source import ZIP_SIGNATURE
from clsi.files.tables.reading import MAX_CELL_LENGTH, Table
from clsi.messages import LANGUAGES, render
from clsi.messages.catalogue import table

_ROWS_READ = 10_000
_LINES_READ = 100

# The headings that are always there: of score, check, compare and evaluate.
_COLUMNS = (
    ("raw", "low", "high", "flags", "reasons"),
    ("corrected", "corrections", "awkward"),
    ("method", "qwk", "difference", "low", "high"),
    ("figure", "value"),
)
# The keys that are always there in JSON: of those four, and of pick.
_KEYS = (
    *_COLUMNS[:2],
    ("folds", "results", "differences"),
    ("verdict", "checks", "intervals"),
    ("id", "prompt", "rank", "text"),
)
# In check's listing, an essay's line. Any other line is indented.
_CHECKED = re.compile(
    r".*: (not checked|no Chinese text to check|nothing found|没有检查|没有可检查的中文|没有发现问题"
    r"|\d+ (suspect character|awkward passage|errors? of grammar).*|(疑似错别字|语病和标点问题) \d+ 处.*)"
)


def holds_results(path: Path, answers: Table | None = None) -> bool:
    """Whether the file is the results of some command, to which nobody has added.

    Picked answers with marks in them count only if the table of `answers` has those marks too.
    """
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(ZIP_SIGNATURE):
        return _is_sheet(_workbook_rows(path), answers)
    if start in (b"\xef\xbb\xbf", b"[]\n"):  # no results, in CSV and in JSON
        return True
    try:
        with path.open(encoding="utf-8-sig", newline="") as text:
            if start.startswith((b"[\n  {", b'{\n  "')):
                record = json.loads(text.read() if start[:1] == b"{" else [*islice(text, 2)][1].rstrip(",\n"))
                return any(record.keys() >= set(keys) for keys in _KEYS)
            if _is_listing([line.rstrip("\n") for line in islice(text, _LINES_READ)]):
                return True
            text.seek(0)
            csv.field_size_limit(MAX_CELL_LENGTH)
            return _is_sheet(csv.reader(text), answers)
    except (UnicodeError, json.JSONDecodeError, csv.Error):
        return False


def _workbook_rows(path: Path) -> list[list[str]]:
    """The rows of a workbook that is as clsi left it: any spreadsheet that saves one adds shared strings."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.namelist()
            if "xl/sharedStrings.xml" in parts or "xl/worksheets/sheet2.xml" in parts:
                return []
            if "docProps/app.xml" not in parts or b">12.0000<" not in archive.read("docProps/app.xml"):
                return []  # XlsxWriter passes for Excel 2007
        with path.open("rb") as file:
            rows = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0).to_python(nrows=_ROWS_READ)
    except (zipfile.BadZipFile, CalamineError):
        return []
    return [[f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]


def _is_sheet(lines: Iterable[list[str]], answers: Table | None) -> bool:
    header, *rows = list(islice(lines, _ROWS_READ)) or [[]]
    if not rows or any(len(row) != len(header) for row in rows):
        return False
    # Results come last. Only the columns of a later input may follow them, and are blank in the first row.
    last = next((name for name, cell in zip(header[::-1], rows[0][::-1], strict=True) if cell), "")
    for lang in LANGUAGES:
        if any({heading(key, lang) for key in keys} <= set(header) for keys in _COLUMNS):
            if any(is_corrected(dict(zip(header, row, strict=True))) for row in rows):
                return False
            names = table(lang, "headings").values()
            return any(last == name or last.endswith(f"_{name}") for name in names)  # a trait's: 内容_high
        if header[-1] == heading("rank", lang):
            return _are_picks(header, rows, answers)
    return False


def _are_picks(header: list[str], rows: list[list[str]], answers: Table | None) -> bool:
    ranks = [int(row[-1]) if row[-1].isdecimal() else 0 for row in rows]
    if any(rank not in (1, before + 1) for before, rank in zip([0, *ranks], ranks, strict=False)):
        return False
    records = [dict(zip(header, row, strict=True)) for row in rows]
    texts, scores = _named(header, "text"), _named(header, "score")
    if answers and set(answers.header) <= set(header):
        compared = texts + scores or answers.header
        known = {_cells(row.cells, compared) for row in answers.rows()}
        if all(_cells(record, compared) in known for record in records):
            return True
    return bool(texts) and not any(record[name] for record in records for name in scores)


def _named(header: list[str], role: str) -> list[str]:
    return [name for name in header if any(heading_key(name) in tier for tier in HEADINGS[role])]


def _cells(cells: dict[str, str], names: Collection[str]) -> tuple[str, ...]:
    """As written or as read: without the apostrophe before a formula, or the zeros after a point."""
    return tuple(re.sub(r"^'|\.0+$|(?<=\.\d)0+$", "", cells.get(name, "").strip()) for name in names)


def _is_listing(lines: list[str]) -> bool:
    """Whether it is what a command prints for people."""
    first, indented = lines[0], all(line.startswith("  ") for line in lines[1:2])
    if _CHECKED.fullmatch(first):
        return all(line.startswith("  ") or _CHECKED.fullmatch(line) for line in lines)
    for lang in LANGUAGES:
        scores = [heading("id", lang), heading("score", lang), render(lang, "scores.interval", {})]
        picks = [heading(key, lang) for key in ("id", "prompt", "rank", "text")]
        verdicts = [
            render(lang, "audit.verdict", {"status": render(lang, f"terms.{verdict}", {})})
            for verdict in ("passes", "fails", "too_few")
        ]
        comparison = ".+".join(map(re.escape, re.split(r"\{.*?\}", table(lang, "compare")["title"])))
        cells = re.split(" {2,}", first.strip())
        if cells[:3] == scores or cells == picks:
            return True
        if indented and (first in verdicts or re.fullmatch(comparison, first)):
            return True
    return False
