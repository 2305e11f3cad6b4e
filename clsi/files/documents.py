"""Essays and corpora that are files of their own."""

import re
from collections.abc import Collection
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.source import OFFICE_97_SIGNATURE, ZIP_SIGNATURE, Source

DOCUMENT_SUFFIXES = (".txt", ".docx", ".gz")
FOREIGN_SUFFIXES = (".doc", ".wps", ".rtf", ".odt", ".pages", ".pdf", ".jpg", ".jpeg", ".png")

_FOREIGN_SIGNATURES = (OFFICE_97_SIGNATURE, b"%PDF-", b"{\\rtf", b"\x89PNG\r\n", b"\xff\xd8\xff")


def read_text(path: Path | str, encoding: str | None = None) -> str:
    """The text of a plain, gzipped or Word file, or of standard input (`-`). Only a BOM is removed."""
    return read_document(Source(Path(path), encoding))


def read_document(source: Source, most: int = -1) -> str:
    """The text of `source`. Plain text is read no further than `most` characters."""
    if source.head.startswith(ZIP_SIGNATURE):
        from clsi.files.office import read_docx

        return read_docx(source)
    if source.head.startswith(_FOREIGN_SIGNATURES):
        raise ClsiError(f"{source.name} is in another format, or has a password. Save it as .docx or .txt.")
    if source.path.suffix.lower() == ".docx":
        raise ClsiError(
            f"{source.name} is not a Word document, or is damaged. Save it again as .docx or .txt."
        )
    with source.open_text() as text:
        return text.read(most)


def files_in(path: Path | str, suffixes: Collection[str] = DOCUMENT_SUFFIXES) -> list[Path]:
    """A file, or the documents in a folder and its subfolders, with 2.txt before 10.txt."""
    path = Path(path)
    if str(path) == "-" or not path.is_dir():
        return [path]
    files = [file for file in visible_files(path) if file.suffix.lower() in suffixes]
    if not files:
        raise ClsiError(f"the folder {path} holds no .txt or .docx file. To read a table, name the table.")
    return files


def visible_files(folder: Path) -> list[Path]:
    """All files under `folder` but hidden ones, and the lock files that Word and WPS leave."""
    files = (
        file
        for file in folder.rglob("*")
        if not any(part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(folder).parts)
        and (file.is_file() or not file.exists())  # a broken link is reported when it is read
    )
    return sorted(files, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"(\d+)", path.as_posix().casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)
