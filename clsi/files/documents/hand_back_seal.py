"""Knowing the hand-backs that clsi wrote, so as neither to read them as essays nor to replace an edited one.

A file is sealed with a digest in a comment at its end. Any program that saves it again drops or breaks it.
"""

import hashlib
import zipfile
from pathlib import Path

from clsi.files.source import Source, Unreadable
from clsi.messages import LANGUAGES, render

CATEGORY = "clsi hand-back"  # a document property, which outlasts editing
SUFFIXES = (".docx", ".pdf")
NOTE_STYLE = "clsi"  # how the name of a style starts if its paragraphs are not the pupil's

_LARGEST_PROPERTIES = 100_000
_END = 22  # bytes in the last record of a zip, whose last two give the length of the comment


def class_file_name(lang: str, suffix: str = ".docx") -> str:
    return render(lang, "hand_back.class_file", {}) + suffix


def sealed(package: bytes) -> bytes:
    """`package` is a PDF, or a zip with no comment."""
    if package.startswith(b"%PDF"):
        return package + b"% " + _seal(package)
    seal = _seal(package[:-2])
    return package[:-2] + len(seal).to_bytes(2, "little") + seal


def _seal(content: bytes) -> bytes:
    return f"{CATEGORY} {hashlib.sha256(content).hexdigest()}".encode()


def _is_sealed(content: bytes) -> bool:
    size = len(_seal(b""))
    return len(content) > size + _END and content.endswith(_seal(content[: -size - 2]))


def is_untouched(path: Path) -> bool:
    return _is_sealed(path.read_bytes())


def is_handed_back(source: Source) -> bool:
    """As clsi wrote it, or edited where clsi put it. Elsewhere, an edited one is a pupil's second draft."""
    if source.path.suffix.lower() not in SUFFIXES:
        return False
    try:
        if source.path.suffix.lower() == ".pdf":  # no pupil revises one
            with source.parsing("damaged_pdf") as file:
                return f"/Creator ({CATEGORY})".encode() in file.read()
        with source.parsing("damaged_document") as file:
            with zipfile.ZipFile(file) as archive, archive.open("docProps/core.xml") as properties:
                if CATEGORY.encode() not in properties.read(_LARGEST_PROPERTIES):
                    return False
            file.seek(0)
            content = file.read()
    except Unreadable:
        return False  # it has no properties, or reading it as an essay reports its fault
    beside = [source.path.with_name(class_file_name(lang)) for lang in LANGUAGES]
    in_place = not source.is_packed and any(path.exists() for path in beside)
    return in_place or source.path in beside or _is_sealed(content)
