"""Runs of characters as hashes: n-gram ids, repeated passages, and sketches for finding near-copies."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clsi.compiled import at, inlined, kernel
from clsi.storage.records import stored
from clsi.text.normalise import Normalised

SKETCH_SIZE = 64
NO_SHINGLE = 0xFFFFFFFF
_MIX = np.uint64(0x9E3779B97F4A7C15)
_FULL_STOPS = tuple(map(ord, "。！？"))


@inlined
def shingle(symbols: np.ndarray, start: int, length: int) -> Any:
    """A 64-bit hash of `symbols[start : start + length]`. Stored models depend on it."""
    hashed = np.uint64(length)
    for symbol in symbols[start : start + length]:
        hashed = (hashed + np.uint64(symbol)) * _MIX
    return _scrambled(hashed)


@inlined
def _scrambled(hashed: Any) -> Any:
    return (hashed ^ hashed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)


@stored("shingling")
@dataclass(frozen=True)
class Shingling:
    repeat_length: int = 12  # a passage this long counts only the first time
    sketch_length: int = 5
    ngram_bits: int = 20

    def without_repeats(self, text: Normalised) -> Normalised:
        """`text` without the passages that occur earlier in the same text."""
        keep = np.ones(len(text.chars), bool)
        seen = np.empty(4 * np.diff(text.text_bounds).max(initial=1), np.uint64)
        hashes = hash_runs(text, self.repeat_length)
        _mark_repeats(text.chars, hashes, text.text_bounds, self.repeat_length, seen, keep)
        return text.keeping(keep)

    def sketch(self, text: Normalised) -> np.ndarray:
        """A MinHash row for each text: two rows agree in about the share of shingles that the texts share."""
        sketches = np.full((len(text.text_bounds) - 1, SKETCH_SIZE), NO_SHINGLE, np.uint32)
        _fill_sketches(hash_runs(text, self.sketch_length), text.text_bounds, self.sketch_length, sketches)
        return sketches


def hash_runs(text: Normalised, length: int) -> np.ndarray:
    """The hash of the run that starts at each character, or 0 where that would pass the end of its text."""
    hashes = np.zeros(len(text.chars), np.uint64)
    _fill_hashes(text.chars, text.text_bounds, length, np.uint64(pow(int(_MIX), length, 1 << 64)), hashes)
    return hashes


def hash_spans(chars: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    _fill_span_hashes(chars, bounds, hashes)
    return hashes


@kernel
def _fill_hashes(chars: np.ndarray, bounds: np.ndarray, length: int, power: Any, hashes: np.ndarray) -> None:
    """`shingle`, rolled along. `power` is what it multiplies the first symbol by."""
    for text in range(len(bounds) - 1):
        first, rolled = bounds[text], np.uint64(0)
        for place in range(first, bounds[text + 1]):
            rolled, start = (rolled + np.uint64(at(chars, place))) * _MIX, place + 1 - length
            if start >= first:
                hashes[start] = _scrambled(rolled + np.uint64(length) * power)
                rolled -= np.uint64(at(chars, start)) * power


@kernel
def _fill_span_hashes(chars: np.ndarray, bounds: np.ndarray, hashes: np.ndarray) -> None:
    for span in range(len(hashes)):
        hashes[span] = shingle(chars, bounds[span], bounds[span + 1] - bounds[span])


@kernel
def _mark_repeats(
    chars: np.ndarray, hashes: np.ndarray, bounds: np.ndarray, length: int, seen: np.ndarray, keep: np.ndarray
) -> None:
    for text in range(len(bounds) - 1):
        size = 4 * (bounds[text + 1] - bounds[text])
        seen[:size] = 0
        for start in range(bounds[text], bounds[text + 1] - length + 1):
            hashed = at(hashes, start) | np.uint64(1)
            slot = np.int64(hashed >> np.uint64(32)) * size >> 32
            while seen[slot] and seen[slot] != hashed:
                slot = slot + 1 if slot + 1 < size else 0
            if seen[slot]:
                # A full stop belongs to the sentence before it, even where a repeat follows.
                keep[start + (chars[start] in _FULL_STOPS) : start + length] = False
            seen[slot] = hashed


@kernel
def _fill_sketches(hashes: np.ndarray, bounds: np.ndarray, length: int, sketches: np.ndarray) -> None:
    for text in range(len(bounds) - 1):
        for start in range(bounds[text], bounds[text + 1] - length + 1):
            hashed = np.int64(at(hashes, start) >> np.uint64(26))
            column = hashed >> 32
            sketches[text, column] = min(sketches[text, column], hashed & NO_SHINGLE)
