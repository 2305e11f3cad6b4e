"""The kinds of file that clsi writes: the names that each may have, and how an earlier one is known."""

import gzip
import re
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.documents.hand_back_seal import is_untouched
from clsi.files.outputs.earlier import holds_results
from clsi.files.tables.reading import Table
from clsi.storage import container

_WINDOW = 1 << 16  # bytes at either end of a file, in which its maker is looked for

# What people and programs take a file for, by its suffix. A suffix that is not here is free for any output.
SUFFIXES = {
    suffix: name
    for name, suffixes in {
        "model": ".model",
        "lm": ".lm",
        "arpa": ".arpa",
        "page": ".html .htm",
        "workbook": ".xlsx .xlsm .xlsb .xls .et .ods .numbers",
        "table": ".csv .tsv .tab .json .jsonl .ndjson",
        "text": ".txt .md",
        "document": ".docx .docm .doc .wps .rtf .odt .pages .pdf .pptx .ppt .dps",
        "picture": ".png .svg .jpg .jpeg .gif .bmp .tif .tiff .heic .webp",
        "archive": ".zip .rar .7z .tar .gz",
    }.items()
    for suffix in suffixes.split()
}


@dataclass(frozen=True)
class Kind:
    name: str  # its entry in the catalogue's table `kinds`
    suffixes: Collection[str]  # those of `SUFFIXES` that suit it, the usual one first
    recognises: Callable[[Path], bool]  # whether clsi wrote this file, in this release or an earlier one


def _ends(path: Path) -> tuple[bytes, bytes]:
    with path.open("rb") as file:
        start = file.read(_WINDOW)
        file.seek(max(path.stat().st_size - _WINDOW, 0))
        return start, file.read()


def _is_stored(kind: str, path: Path) -> bool:
    try:
        return container.identify(path)[0] == kind
    except ClsiError:
        return False


def _is_page(path: Path) -> bool:
    start, end = _ends(path)
    return start.startswith(b"<!doctype html>") and bool(re.search(rb"<footer>clsi \d", end))


def _is_plot(path: Path) -> bool:
    return any(re.search(rb"Matplotlib v(ersion)?\d", end) for end in _ends(path))


def _is_arpa(path: Path) -> bool:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            return file.read(15) == b"\\data\\\nngram 1="
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


MODEL = Kind("model", [".model"], partial(_is_stored, "model"))
LM = Kind("lm", [".lm"], partial(_is_stored, "lm"))
ARPA = Kind("arpa", [".arpa", ".gz", ".lm", ".txt"], _is_arpa)  # SRILM's users end theirs in .lm
PAGE = Kind("page", [".html", ".htm"], _is_page)
HAND_BACK = Kind("document", [".docx"], is_untouched)
PLOT = Kind("picture", [".png", ".svg", ".pdf"], _is_plot)


def results(format: str, answers: Table | None = None) -> Kind:
    """What -o writes. It may replace any command's results, in any format. `answers` is `pick`'s table."""
    recognises = partial(holds_results, answers=answers)
    if format == "xlsx":
        return Kind("workbook", [".xlsx"], recognises)
    usual = ".txt" if format == "table" else f".{format}"
    plain = [suffix for suffix, name in SUFFIXES.items() if name in ("table", "text")]
    return Kind(SUFFIXES[usual], [usual, *plain], recognises)
