"""Strings of up to four characters as integers, so that whole arrays of them are looked up at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

LONGEST = 4


def keys_of(rows: np.ndarray) -> np.ndarray:
    """A key for each row of code points. All characters beyond U+FFFF count as one."""
    keys = np.zeros(len(rows), np.uint64)
    for index, column in enumerate(rows.T):
        keys |= np.minimum(column, 0xFFFF).astype(np.uint64) << np.uint64(16 * index)
    return keys


def keys_of_strings(strings: Sequence[str]) -> np.ndarray:
    return keys_of(np.array(strings, f"U{LONGEST}").view(np.uint32).reshape(-1, LONGEST))


@dataclass(frozen=True)
class Grams:
    """A number for each of some short strings, and 0 for any other."""

    keys: np.ndarray  # ascending
    values: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, values: np.ndarray) -> "Grams":
        keys, firsts = np.unique(keys, return_index=True)
        return cls(keys, values[firsts])

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        keys = keys_of(rows)
        found = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[found] == keys, self.values[found], 0)
