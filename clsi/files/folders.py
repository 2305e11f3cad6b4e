"""The files in a folder, or in a zip."""

import logging
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from clsi.errors import ClsiError
from clsi.files.source import Source
from clsi.files.zip_names import zip_names
from clsi.messages import Message, cause_of

logger = logging.getLogger(__name__)

MAX_ZIP_FILES = 20_000
MAX_ZIP_BYTES = 2_000_000_000
MAX_ZIPPED_FILE_BYTES = 200_000_000

_UNSEEN = (".", "~$", "__MACOSX")  # hidden files, and the lock files that Word and WPS leave
_ENCRYPTED = 0x1


def visible_files(folder: Path) -> list[Path]:
    """All files under `folder`, with 2.txt before 10.txt. A subfolder that cannot be read gets a warning."""

    def warn(error: OSError) -> None:
        if Path(error.filename) == folder:
            raise Source(folder).unreadable("refused", cause=cause_of(error)) from error
        logger.warning(Message("files.closed_folder", name=error.filename, cause=cause_of(error)))

    files, entered = [], set()
    for parent, folders, names in os.walk(folder, onerror=warn, followlinks=True):
        if (real := os.path.realpath(parent)) in entered:  # a link may lead in a circle
            folders.clear()
            continue
        entered.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(_UNSEEN))
        files += [Path(parent, name) for name in names if not name.startswith(_UNSEEN)]
    return sorted(filter(_is_no_device, files), key=_natural_order)


def _is_no_device(file: Path) -> bool:
    """A broken link, or a file that is closed to us, is reported when it is read."""
    return os.path.isfile(file) or not os.path.exists(file)  # noqa: PTH110, PTH113 (pathlib's may raise)


class ZipBudget:
    """What is left of the limits for a zip, with the zips that it holds."""

    def __init__(self) -> None:
        self.files, self.bytes = MAX_ZIP_FILES, MAX_ZIP_BYTES

    def spend(self, source: Source, parts: list[zipfile.ZipInfo]) -> None:
        self.files -= len(parts)
        self.bytes -= sum(part.file_size for part in parts)
        if min(self.files, self.bytes) < 0:
            raise source.unreadable("large_zip", files=MAX_ZIP_FILES, megabytes=MAX_ZIP_BYTES // 10**6)


def zipped_files(source: Source, budget: ZipBudget) -> Iterator[Source]:
    """The same for a zip. Each file is unpacked in memory, and only while this is being iterated."""
    with source.open() as file, zipfile.ZipFile(file) as archive:
        parts = [part for part in archive.infolist() if not part.is_dir()]
        budget.spend(source, parts)
        named = [
            (source.path.joinpath(*steps), part)
            for steps, part in zip(map(_steps, zip_names(parts)), parts, strict=True)
            if steps and not any(step.startswith(_UNSEEN) for step in steps)
        ]
        for path, part in sorted(named, key=lambda pair: _natural_order(pair[0])):
            yield Source(path, source.named_encoding, partial(_unpack, archive, part, path))


def _steps(name: str) -> list[str]:
    return [step for step in PurePosixPath(name.replace("\\", "/")).parts if step not in ("/", "..")]


def _unpack(archive: zipfile.ZipFile, part: zipfile.ZipInfo, path: Path) -> bytes:
    if part.flag_bits & _ENCRYPTED:
        raise Source(path).unreadable("locked_zip")
    if part.file_size > MAX_ZIPPED_FILE_BYTES:
        raise Source(path).unreadable("large_zipped_file", megabytes=MAX_ZIPPED_FILE_BYTES // 10**6)
    try:
        with archive.open(part) as file:
            return file.read(part.file_size)
    except (zipfile.BadZipFile, NotImplementedError, zlib.error, lzma.LZMAError) as error:
        raise Source(path).unreadable("not_unpacked", cause=str(error)) from error


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    pieces = re.split(r"(\d+)", path.as_posix().casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], str(path)


def files_in(path: Path | str, suffixes: Collection[str]) -> list[Path]:
    """A file, or the documents in a folder and its subfolders, with 2.txt before 10.txt."""
    path = Path(path)
    if str(path) == "-" or not path.is_dir():
        return [path]
    files = [file for file in visible_files(path) if file.suffix.lower() in suffixes]
    if not files:
        raise ClsiError(Message("files.no_documents", name=str(path)))
    return files
