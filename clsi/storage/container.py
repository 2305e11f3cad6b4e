"""The container of model and LM files: JSON and aligned arrays, checksummed and memory-mapped.

A file has, in this order: the 8 bytes of its signature; the format number, in 4 little-endian bytes;
`model` or `lm`, padded to 8; the JSON's length, in 8; the JSON; the arrays, each from a multiple of 64
bytes; and the XXH3-64 of all that. The JSON's `arrays` gives each one's type and shape, and its `value`
is a tree of records that refers to them by position.
"""

import json
import logging
import math
import mmap
import os
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from clsi.errors import ClsiError
from clsi.messages import Message, cause_of
from clsi.storage.atomic import atomic_write
from clsi.storage.cache import cache_folder
from clsi.storage.disk import is_full
from clsi.storage.records import flatten, restore

FORMAT = 4  # of models
_LM_FORMAT = 3  # of all the other kinds
KINDS = ("model", "lm", "lexicon", "upgrade", "work")

_MAGIC = b"\x89CLSI\r\n\x1a"
_PREAMBLE = struct.Struct("<8sI8sQ")  # magic, format, kind, length of the JSON
_ALIGNMENT = 64
_CHECKSUM_SIZE = 8


def save(path: Path, kind: str, value: Any) -> None:
    """Write `value`, a tree of stored dataclasses, JSON values and arrays, atomically."""
    assert kind in KINDS, f"nothing could load a file of the kind {kind}"
    arrays: list[np.ndarray] = []
    tree = flatten(value, arrays)
    shapes = [[array.dtype.str, array.shape] for array in arrays]
    header = json.dumps({"arrays": shapes, "value": tree}).encode()
    pieces: list[Any] = [_PREAMBLE.pack(_MAGIC, _format_of(kind), kind.encode(), len(header)) + header]
    pieces += [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays]
    digest = xxhash.xxh3_64()
    with atomic_write(path) as file:
        for piece in pieces:
            for part in (piece, bytes(-len(piece) % _ALIGNMENT)):
                file.write(part)
                digest.update(part)
        file.write(digest.digest())


def identify(path: Path) -> tuple[str, int]:
    """Which of `KINDS` the file holds, and in which format."""
    try:
        with path.open("rb") as file:
            start = file.read(_PREAMBLE.size)
    except OSError as error:
        raise ClsiError(Message("stored.unreadable", path=path, cause=cause_of(error))) from error
    if not start.startswith(_MAGIC):
        raise ClsiError(Message("stored.foreign", path=path))
    if len(start) < _PREAMBLE.size:
        raise _damaged(path)
    _, version, name, _ = _PREAMBLE.unpack(start)
    if version > FORMAT:
        raise ClsiError(Message("stored.newer", path=path, found=version, known=FORMAT))
    kind = name.rstrip(b"\0").decode("latin-1")
    if kind not in KINDS or version < 1:
        raise _damaged(path)
    return kind, version


def load(path: Path, kind: str) -> Any:
    """What `save` wrote, in this release or an earlier one. Its arrays are read-only views of the file."""
    found, version = identify(path)
    if found != kind:
        names = {"found": Message(f"stored.{found}"), "wanted": Message(f"stored.{kind}")}
        raise ClsiError(Message("stored.other_kind", path=path, **names))
    content = _content(path)
    # The decoder checks no bounds, so every byte is checked here.
    if xxhash.xxh3_64_digest(content[:-_CHECKSUM_SIZE]) != content[-_CHECKSUM_SIZE:]:
        raise _damaged(path)
    offset = _PREAMBLE.size + _PREAMBLE.unpack_from(content)[3]
    try:
        header = json.loads(bytes(content[_PREAMBLE.size : offset]))
        arrays = []
        for dtype, shape in header["arrays"]:
            offset += -offset % _ALIGNMENT
            arrays.append(np.frombuffer(content, dtype, math.prod(shape), offset).reshape(shape))
            offset += arrays[-1].nbytes
        tree = header["value"]
        if version < _format_of(kind):
            from clsi.storage.migrations import upgrade

            tree = upgrade(tree, arrays, version, _upgraded)
        return restore(tree, arrays)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ClsiError(Message("stored.unknown_parts", path=path)) from error


def checksum(path: Path) -> str:
    """The one that the file ends with, and that `load` verifies."""
    with path.open("rb") as file:
        file.seek(-_CHECKSUM_SIZE, os.SEEK_END)
        return file.read().hex()


def cached(path: Path, kind: str, make: Callable[[], Any]) -> Any:
    """What the cache holds at `path`. Where it is missing, or damaged, `make` gives it anew."""
    if path.exists():
        try:
            return load(path, kind)
        except ClsiError:
            logging.getLogger(__name__).info(Message("stored.remade", path=path))
    value = make()
    try:
        save(path, kind, value)
    except ClsiError as error:
        if isinstance(error.__cause__, OSError) and is_full(error.__cause__):
            raise ClsiError(Message("disk.cache_full", folder=path.parent)) from error
        raise
    return load(path, kind)


def _format_of(kind: str) -> int:
    return FORMAT if kind == "model" else _LM_FORMAT


def _upgraded(name: str, make: Callable[[], Any]) -> Any:
    """The slow part of a migration. It is kept in the cache, since the user's file is left as it is."""
    path = cache_folder() / name
    if not path.exists():
        logging.getLogger(__name__).info(Message("stored.upgrading"))
    return cached(path, "upgrade", make)


def _content(path: Path) -> memoryview:
    """Mapped, but on Windows copied: there, nobody could replace or move the file while it was mapped."""
    with path.open("rb") as file:
        if sys.platform == "win32":
            return np.fromfile(file, np.uint8).data.toreadonly()
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _damaged(path: Path) -> ClsiError:
    return ClsiError(Message("stored.damaged", path=path))
