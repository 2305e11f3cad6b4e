"""Writing that never leaves half a file."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from clsi.errors import ClsiError
from clsi.messages import Message, cause_of
from clsi.storage.disk import draft_in, is_full

_PAUSES = (0.05, 0.2, 0.5, 1.0)  # seconds; on Windows a virus scanner holds each new file for a moment


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    require_not_read_only(path)
    target = path.resolve()
    draft = draft_in(target.parent)
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(draft, target)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        if draft.exists():
            draft.unlink()


def is_stream(path: Path) -> bool:
    """Whether it is /dev/null, a pipe or the like, where there is no file to replace."""
    return path.is_char_device() or path.is_fifo()


def require_not_read_only(path: Path) -> None:
    """Renaming would replace a read-only file without a word. An administrator gets no exception."""
    if path.is_file() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ClsiError(Message("disk.read_only", path=path))


def unwritable(path: Path, error: OSError) -> ClsiError:
    if is_full(error):
        return ClsiError(Message("disk.full", path=path, folder=path.resolve().parent))
    return ClsiError(Message("disk.unwritable", path=path, cause=cause_of(error)))


def _put_in_place(draft: Path, target: Path) -> None:
    """Windows replaces no file that a program has open. The finished work is then kept beside it."""
    for pause in _PAUSES:
        try:
            draft.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(pause)
    number = 2
    while (spare := target.with_stem(f"{target.stem} ({number})")).exists():
        number += 1
    draft.rename(spare)
    raise ClsiError(Message("disk.saved_beside", path=target, spare=spare))
