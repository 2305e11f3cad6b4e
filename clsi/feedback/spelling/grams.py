"""Strings of up to four characters as integers, so that whole arrays of them are looked up at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clsi.compiled import kernel
from clsi.storage.records import stored

LONGEST = 4
Runs = dict[tuple[int, int], np.ndarray]  # by start and end

_SCRAMBLER = np.uint64(0x9E3779B97F4A7C15)  # odd, so no two keys have one hash
_HALF = np.uint64(32)
_VACANT = np.uint64(2**64 - 1)


def keys_of(rows: np.ndarray) -> np.ndarray:
    """A key for each row of code points. All characters beyond U+FFFF count as one."""
    if len(rows) == 1:  # ten times as quick
        return np.array(
            [sum(min(code, 0xFFFF) << 16 * n for n, code in enumerate(rows[0].tolist()))], np.uint64
        )
    keys = np.zeros(len(rows), np.uint64)
    for index, column in enumerate(rows.T):
        keys |= np.minimum(column, 0xFFFF).astype(np.uint64) << np.uint64(16 * index)
    return keys


def keys_of_strings(strings: Sequence[str]) -> np.ndarray:
    return keys_of(np.array(strings, f"U{LONGEST}").view(np.uint32).reshape(-1, LONGEST))


@stored("grams")
@dataclass(frozen=True)
class Grams:
    """A number for each of some short strings, and 0 for any other.

    It is a hash table whose hashes ascend, each in its home slot or as soon after it as there is room.
    """

    hashes: np.ndarray  # the last slot is vacant
    values: np.ndarray  # by slot
    homes: int

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Grams":
        """Of equal keys, the first counts."""
        hashes, firsts = np.unique(keys * _SCRAMBLER, return_index=True)
        homes, ranks = 2 * len(hashes) + 1, np.arange(len(hashes))
        slots = ranks + np.maximum.accumulate(((hashes >> _HALF) * homes >> _HALF).astype(int) - ranks)
        size = slots.max(initial=homes) + 2
        table = cls(np.full(size, _VACANT), np.zeros(size, values.dtype), homes)
        table.hashes[slots], table.values[slots] = hashes, values[firsts]
        table.hashes.flags.writeable = False  # as when mapped from a file, so that one kernel serves both
        return table

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        return self.by_key(keys_of(rows))

    def by_key(self, keys: np.ndarray) -> np.ndarray:
        slots = np.empty(keys.shape, int)
        _find(self.hashes, self.homes, keys.ravel(), slots.ravel())
        return self.values.take(slots)

    def runs(self, windows: np.ndarray, longest: int) -> Runs:
        """The number for each run of columns, in the order of their ends."""
        keys = letters = np.minimum(windows.T, 0xFFFF).astype(np.uint64, order="C")
        found = [self.by_key(keys)]
        for length in range(1, longest):
            keys = keys[:-1] | letters[length:] << np.uint64(16 * length)
            found.append(self.by_key(keys))
        return {
            (start, end): found[end - start - 1][start]
            for end in range(1, len(letters) + 1)
            for start in range(max(end - longest, 0), end)
        }


@kernel
def _find(hashes: np.ndarray, homes: int, keys: np.ndarray, slots: np.ndarray) -> None:
    for index in range(len(keys)):
        wanted = keys[index] * _SCRAMBLER
        slot = np.int64((wanted >> _HALF) * np.uint64(homes) >> _HALF)
        slot += hashes[slot] < wanted  # without a branch, so that the cache misses of several keys overlap
        while hashes[slot] < wanted:
            slot += 1
        slots[index] = slot if hashes[slot] == wanted else len(hashes) - 1
