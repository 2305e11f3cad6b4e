"""The kinds of file that clsi writes: the names that each may have, and how an earlier one is known."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.documents.hand_back_seal import is_untouched
from clsi.files.outputs.receipts import has_receipt
from clsi.storage import container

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
    recognises: Callable[[Path], bool] = has_receipt  # whether clsi wrote it, and nobody has changed it


def _is_stored(kind: str, path: Path) -> bool:
    try:
        return container.identify(path)[0] == kind
    except ClsiError:
        return False


MODEL = Kind("model", [".model"], partial(_is_stored, "model"))
LM = Kind("lm", [".lm"], partial(_is_stored, "lm"))
ARPA = Kind("arpa", [".arpa", ".gz", ".lm", ".txt"])  # SRILM's users end theirs in .lm
PAGE = Kind("page", [".html", ".htm"])
HAND_BACK = Kind("document", [".docx", ".pdf"], is_untouched)
PLOT = Kind("picture", [".png", ".svg", ".pdf"])


def results(format: str) -> Kind:
    """What -o writes."""
    if format == "xlsx":
        return Kind("workbook", [".xlsx"])
    usual = ".txt" if format == "table" else f".{format}"
    plain = [suffix for suffix, name in SUFFIXES.items() if name in ("table", "text")]
    return Kind(SUFFIXES[usual], [usual, *plain])
