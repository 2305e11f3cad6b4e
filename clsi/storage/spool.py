"""Items that wait for a second pass. Those of a very large cohort wait in a private temporary file."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, Generic, TypeVar

from clsi.storage.disk import scratch_space

T = TypeVar("T")

_IN_MEMORY = 25_000_000  # characters
_OVERHEAD = 300  # what an item takes beside its text, in characters


class Spool(Generic[T]):
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._blocks, self._size = file, 0, 0
        self._latest: list[T] = []

    def add(self, item: T, characters: int) -> None:
        if self._size > _IN_MEMORY:
            pickle.dump(self._latest, self._file)
            self._latest, self._blocks, self._size = [], self._blocks + 1, 0
        self._latest.append(item)
        self._size += characters + _OVERHEAD

    def __iter__(self) -> Iterator[T]:
        """In order, once all have been added."""
        self._file.seek(0)
        for _ in range(self._blocks):
            yield from pickle.load(self._file)
        yield from self._latest


@contextmanager
def spool() -> Iterator[Spool[Any]]:
    with scratch_space(), tempfile.SpooledTemporaryFile(max_size=1) as file:  # made at the first write
        yield Spool(file)
