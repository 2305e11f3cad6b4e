"""Which essays have a shingle.

An entry of a table is a shingle's hash in the high bits, and the number of its essay in the low ones.
"""

from collections.abc import Sequence

import numpy as np

from clsi.compiled import kernel, prefetch
from clsi.essays.features.sparse import frozen

OWNER = np.uint64((1 << 24) - 1)
NOBODY = -1
_AHEAD = 8  # look-ups; each mostly waits for memory


def table_of(parts: Sequence[np.ndarray], counts: Sequence[int]) -> np.ndarray:
    """One ascending table from the entries of several batches, which hold `counts` essays."""
    table, start = np.empty(sum(map(len, parts)), np.uint64), 0
    for part, first in zip(parts, np.cumsum([0, *counts], dtype=np.uint64), strict=False):
        np.add(part, first, out=table[start : start + len(part)])
        start += len(part)
    table.sort()
    return table


class Owners:
    """A table's first and last essay with each shingle, found in constant time by the hash's first bits."""

    def __init__(self, table: np.ndarray, shared_only: bool = False) -> None:
        """With `shared_only`, a shingle that one essay alone has is left out."""
        self.entries = np.empty(len(table), np.uint64)
        self.entries.resize(_keep_ends(frozen(table, np.uint64), shared_only, self.entries), refcheck=False)
        bits = len(self.entries).bit_length() + 1
        self.shift, self.starts = np.uint64(64 - bits), np.zeros((1 << bits) + 1, np.uint32)
        _fill_starts(self.entries, self.shift, self.starts)

    def __len__(self) -> int:
        return len(self.entries)

    def other(self, hashes: np.ndarray, selves: np.ndarray) -> np.ndarray:
        """For each hash, an essay that has it and is not the one in `selves`."""
        found = np.full(len(hashes), NOBODY, np.int32)
        _look_up(self.entries, self.starts, self.shift, hashes, selves.astype(np.int32, copy=False), found)
        return found


@kernel
def _keep_ends(table: np.ndarray, shared_only: bool, kept: np.ndarray) -> int:
    count = first = 0
    for last in range(len(table)):
        if last + 1 == len(table) or table[last] ^ table[last + 1] > OWNER:
            if table[first] != table[last]:
                kept[count], count = table[first], count + 1
            if table[first] != table[last] or not shared_only:
                kept[count], count = table[last], count + 1
            first = last + 1
    return count


@kernel
def _fill_starts(entries: np.ndarray, shift: np.uint64, starts: np.ndarray) -> None:
    for entry in entries:
        starts[np.int64(entry >> shift) + 1] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]


@kernel
def _look_up(
    entries: np.ndarray,
    starts: np.ndarray,
    shift: np.uint64,
    hashes: np.ndarray,
    selves: np.ndarray,
    found: np.ndarray,
) -> None:
    for item in range(len(hashes)):
        if item + 2 * _AHEAD < len(hashes):
            prefetch(starts, np.int64(hashes[item + 2 * _AHEAD] >> shift))
            prefetch(entries, np.int64(starts[np.int64(hashes[item + _AHEAD] >> shift)]))
        bucket = np.int64(hashes[item] >> shift)
        for entry in entries[starts[bucket] : starts[bucket + 1]]:
            if entry & ~OWNER == hashes[item] and np.int64(entry & OWNER) != selves[item]:
                found[item] = entry & OWNER
                break
