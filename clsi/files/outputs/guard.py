"""Checking outputs before the long work, so that neither that work nor anybody's file is lost."""

import errno
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from clsi.errors import ClsiError
from clsi.files.essays.reading import input_files, read_essays
from clsi.files.outputs import kinds, spreadsheets
from clsi.files.outputs.receipts import require_replaceable
from clsi.files.source import OFFICE_97_SIGNATURE, ZIP_SIGNATURE, Source
from clsi.files.tables.columns import Columns
from clsi.messages import Message, cause_of
from clsi.storage.atomic import is_stream, require_not_read_only, unwritable
from clsi.storage.disk import is_full, try_writing

_LONGEST_NAME = 255


def check_outputs(outputs: Iterable[tuple[Path | None, kinds.Kind]], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that cannot be written, or that would replace anything but an earlier one."""
    sources = [path for path in inputs if path and path.exists()]
    taken: list[Path] = []
    for path, kind in outputs:
        try:
            if path is None or is_stream(path):
                continue
            if path.resolve() in taken:
                raise ClsiError(Message("output.twice", path=path))
            taken.append(path.resolve())
            if path.is_file() and any(map(path.samefile, sources)):
                raise ClsiError(Message("output.is_input", path=path))
            _check_name(path, kind)
            _check_folder(path)
            if path.exists():
                _check_earlier(path, kind)
        except OSError as error:
            raise unwritable(Path(str(path)), error) from error


def check_class_outputs(
    format: str,
    output: Path | None,
    report: Path | None,
    essays: Sequence[Path],
    columns: Columns,
    encoding: str | None,
    other_inputs: Iterable[Path | None],
) -> None:
    """For a command that writes a row for each of the `essays`, and perhaps a report."""
    if not (output or report):
        return
    files = input_files(essays, columns, encoding)
    check_outputs([(output, kinds.results(format)), (report, kinds.PAGE)], [*files, *other_inputs])
    room = spreadsheets.EXCEL_ROWS - 1
    if format != "xlsx" or not all(path.is_file() or path.is_dir() for path in essays):
        return  # a pipe can be read only once
    may_overflow = len(files) + sum(_most_rows(path) for path in essays if path.is_file()) > room
    if may_overflow and next(islice(read_essays(essays, columns, encoding), room, None), None):
        raise spreadsheets.too_large(output)


def check_output_folder(folder: Path, names: Iterable[str], kind: kinds.Kind, inputs: Iterable[Path]) -> None:
    """For a folder that may be yet to be made, and the files that are to be written into it."""
    sources = [path for path in inputs if path.exists()]
    try:
        nearest = next(path for path in (folder, *folder.resolve().parents) if path.exists())
        if not nearest.is_dir():
            raise ClsiError(Message("hand_back.not_a_folder", path=nearest))
        if nearest != folder and folder.suffix.lower() in kinds.SUFFIXES:
            raise ClsiError(Message("hand_back.not_a_folder", path=folder))
        if nearest == folder and any(map(folder.samefile, sources)):
            raise ClsiError(Message("hand_back.holds_essays", path=folder))
        paths = [folder / name for name in names]
        _check_folder(nearest / paths[0].name)
        check_outputs([(path, kind) for path in paths if path.exists()], sources)
    except OSError as error:
        raise unwritable(folder, error) from error


def _most_rows(path: Path) -> int:
    """A bound that takes no parsing, so that only a text of a million lines is read twice to be counted.

    A workbook, a document or a zip seldom overflows a sheet, and is then refused when that is written.
    """
    with Source(path).open() as file:
        if file.read(4).startswith((ZIP_SIGNATURE, OFFICE_97_SIGNATURE[:4], b"%PDF")):
            return 0
        blocks = iter(lambda: file.read(1 << 20), b"")
        return sum(max(map(block.count, (b"\n", b"\r", b"{"))) + 1 for block in blocks)


def _check_name(path: Path, kind: kinds.Kind) -> None:
    if path.is_dir():
        raise ClsiError(Message("output.is_folder", path=path))
    suffix = path.suffix.lower()
    if suffix in kinds.SUFFIXES and suffix not in kind.suffixes:
        names = {"other": Message(f"kinds.{kinds.SUFFIXES[suffix]}"), "kind": Message(f"kinds.{kind.name}")}
        usual = next(iter(kind.suffixes))
        raise ClsiError(Message("output.other_suffix", path=path, suffix=suffix, usual=usual, **names))
    if sys.platform == "win32" and set(path.name) & set('<>:"|?*'):
        raise ClsiError(Message("output.bad_name", path=path))
    if len(path.name) > _LONGEST_NAME:  # Windows would only say that there is no such file
        raise OSError(errno.ENAMETOOLONG, os.strerror(errno.ENAMETOOLONG))


def _check_folder(path: Path) -> None:
    folder = path.resolve().parent
    if not folder.is_dir():
        raise ClsiError(Message("output.no_folder", path=path, folder=path.parent))
    try:
        try_writing(folder, b"\0")
    except OSError as error:
        if is_full(error):
            raise
        raise ClsiError(
            Message("output.closed_folder", path=path, folder=folder, cause=cause_of(error))
        ) from error


def _check_earlier(path: Path, kind: kinds.Kind) -> None:
    _require_closed(path)
    require_not_read_only(path)
    require_replaceable(path, kind.recognises)


def _require_closed(path: Path) -> None:
    """Windows itself knows whether a file is open. Elsewhere, an office program leaves a lock file."""
    if sys.platform == "win32":
        try:
            path.rename(path)
        except PermissionError as error:
            if error.winerror == 32:  # a sharing violation
                raise ClsiError(Message("output.open", path=path)) from error
            raise
        return
    locks = [f"~${path.name}", f".~{path.name}", f".~lock.{path.name}#"]  # Excel, WPS, LibreOffice
    if path.suffix == ".docx":  # Word drops the start of a long name
        locks.append(f"~${path.name[min(max(len(path.stem) - 6, 0), 2) :]}")
    for file in path.parent.iterdir():
        if file.name in locks:
            raise ClsiError(Message("output.locked", path=path, lock=file))
