"""Knowing a file that clsi wrote and nobody has changed since, by the digest of its content.

A signature inside a CSV or JSON file would be in the way of the programs that read it. So each digest is kept
in the cache instead, as the name of an empty file. Without its receipt, a file is somebody's own.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.atomic import atomic_write, is_stream
from clsi.storage.cache import cache_folder

_forced = ContextVar("forced", default=False)


@contextmanager
def forcing(force: bool) -> Iterator[None]:
    """`--force`, for the length of a command."""
    token = _forced.set(force)
    try:
        yield
    finally:
        _forced.reset(token)


def has_receipt(path: Path) -> bool:
    return _receipt(path).exists()


def require_replaceable(path: Path, is_ours: Callable[[Path], bool] = has_receipt) -> None:
    if path.is_file() and path.stat().st_size and not _forced.get() and not is_ours(path):
        raise ClsiError(Message("output.not_ours", path=path))


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """An atomic write that leaves a receipt. She may have saved a change while the command was running."""
    with atomic_write(path) as file:
        yield file
        require_replaceable(path)
    if not is_stream(path):
        with suppress(OSError):  # the next run then asks for --force
            receipt = _receipt(path)
            receipt.parent.mkdir(exist_ok=True)
            receipt.touch()


def _receipt(path: Path) -> Path:
    with path.open("rb") as file:
        return cache_folder() / "written" / hashlib.file_digest(file, "sha256").hexdigest()
