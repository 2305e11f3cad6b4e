"""Folders that may be full, or closed to us."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clsi.errors import ClsiError
from clsi.messages import Message


def draft_in(folder: Path) -> Path:
    """A new name for a hidden file."""
    return folder / f".clsi-{os.urandom(6).hex()}.tmp"


def try_writing(folder: Path, content: bytes = b"") -> None:
    """Raise the OSError that a new file would meet. On Windows, `tempfile` would try again for hours."""
    draft = draft_in(folder)
    file = draft.open("xb")
    try:
        with file:
            file.write(content)
    finally:
        draft.unlink()


def is_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def scratch_space() -> Iterator[None]:
    """Around the use of temporary files, whose disk is often not the output's."""
    try:
        yield
    except OSError as error:
        if not is_full(error):
            raise
        raise ClsiError(Message("disk.temporary_full", folder=tempfile.gettempdir())) from error


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with scratch_space(), tempfile.TemporaryDirectory(prefix="clsi-") as folder:
        yield Path(folder)
