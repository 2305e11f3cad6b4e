"""The container of model and LM files: JSON and aligned arrays, checksummed and memory-mapped."""

import json
import math
import mmap
import struct
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from clsi.errors import ClsiError
from clsi.storage.atomic import atomic_write
from clsi.storage.records import flatten, restore

FORMAT = 1
KINDS = {"model": "a scoring model", "lm": "a language model"}

_MAGIC = b"\x89CLSI\r\n\x1a"
_PREAMBLE = struct.Struct("<8sI8sQ")  # magic, format, kind, length of the JSON
_MAKERS = "`clsi fit` makes a model, and `clsi build-lm` makes an LM from text or an ARPA file."
_ALIGNMENT = 64
_CHECKSUM_SIZE = 8


def save(path: Path, kind: str, value: Any) -> None:
    """Write `value`, a tree of stored dataclasses, JSON values and arrays, atomically."""
    arrays: list[np.ndarray] = []
    tree = flatten(value, arrays)
    shapes = [[array.dtype.str, array.shape] for array in arrays]
    header = json.dumps({"arrays": shapes, "value": tree}).encode()
    pieces: list[Any] = [_PREAMBLE.pack(_MAGIC, FORMAT, kind.encode(), len(header)) + header]
    pieces += [np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for array in arrays]
    checksum = xxhash.xxh3_64()
    with atomic_write(path) as file:
        for piece in pieces:
            for part in (piece, bytes(-len(piece) % _ALIGNMENT)):
                file.write(part)
                checksum.update(part)
        file.write(checksum.digest())


def identify(path: Path) -> tuple[str, int]:
    """Which of `KINDS` the file holds, and in which format."""
    try:
        with path.open("rb") as file:
            start = file.read(_PREAMBLE.size)
    except OSError as error:
        raise ClsiError(f"cannot read {path}: {error.strerror}. {_MAKERS}") from error
    if not start.startswith(_MAGIC):
        raise ClsiError(f"{path} is not a clsi file. {_MAKERS}")
    if len(start) < _PREAMBLE.size:
        raise _damaged(path)
    _, version, name, _ = _PREAMBLE.unpack(start)
    if version > FORMAT:
        raise ClsiError(f"{path} has the newer format {version}; this clsi reads {FORMAT}. Upgrade clsi.")
    kind = name.rstrip(b"\0").decode("latin-1")
    if kind not in KINDS:
        raise _damaged(path)
    return kind, version


def load(path: Path, kind: str) -> Any:
    """What `save` wrote, its arrays read-only views of the file."""
    if (found := identify(path)[0]) != kind:
        raise ClsiError(f"{path} is {KINDS[found]}, but {KINDS[kind]} is needed here.")
    with path.open("rb") as file:
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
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
        return restore(header["value"], arrays)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise ClsiError(f"{path} holds parts that this clsi does not know. Upgrade clsi.") from error


def _damaged(path: Path) -> ClsiError:
    return ClsiError(f"{path} is damaged: it was cut short or altered. Copy it again, or make it anew.")
