"""Sparse rows. SciPy has them too, but importing it would double the time to score one essay."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from clsi.compiled import at, kernel, prefetch, wide
from clsi.essays.features.shingles import shingle
from clsi.text.normalise import bounds_of

_AHEAD = 8  # entries whose columns are loaded before they are read


class Rows(NamedTuple):
    """Row i has `values` in the columns `ids`, from `bounds[i]` to `bounds[i + 1]`."""

    bounds: np.ndarray
    ids: np.ndarray
    values: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["Rows"]) -> "Rows":
        bounds, ids, values = zip(*parts, strict=True)
        return cls(
            bounds_of(np.concatenate(list(map(np.diff, bounds)))), np.concatenate(ids), np.concatenate(values)
        )

    def owners(self) -> np.ndarray:
        """The row of each entry."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def take(self, rows: np.ndarray) -> "Rows":
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        bounds = bounds_of(sizes)
        entries = np.repeat(self.bounds[rows] - bounds[:-1], sizes) + np.arange(bounds[-1])
        return Rows(bounds, self.ids[entries], self.values[entries])

    def where(self, keep: np.ndarray) -> "Rows":
        entries = np.flatnonzero(keep)
        return Rows(np.searchsorted(entries, self.bounds), self.ids[entries], self.values[entries])

    def sums(self, values: np.ndarray) -> np.ndarray:
        """The sum, in each row, of one value an entry."""
        return run_sums(values, self.bounds)

    def times(self, matrix: np.ndarray) -> np.ndarray:
        product = np.zeros((len(self.bounds) - 1, matrix.shape[1]))
        _multiply(self.bounds, self.ids, self.values, frozen(matrix, np.float32), product)
        return product

    def to_scipy(self, width: int) -> Any:
        from scipy.sparse import csr_matrix

        return csr_matrix((self.values, self.ids, self.bounds), (len(self.bounds) - 1, width))


def frozen(array: np.ndarray, dtype: type) -> np.ndarray:
    """A read-only view, like an array mapped from a file, so that Numba compiles one kernel for both."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def run_sums(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The sum of each run of `values`; 0 for an empty run."""
    sums, filled = np.zeros(len(bounds) - 1), np.diff(bounds) > 0
    sums[filled] = np.add.reduceat(values, bounds[:-1][filled], dtype=float)
    return sums


def tally(sequences: Rows, width: int) -> Rows:
    """Each row's distinct ids, with the sum of their values."""
    bounds, ids, values = (np.empty_like(array) for array in sequences)
    _tally(*sequences, np.full(width, -1, np.int32), bounds, ids, values)
    return Rows(bounds, ids[: bounds[-1]].copy(), values[: bounds[-1]].copy())


def count_ngrams(symbols: np.ndarray, bounds: np.ndarray, longest: int, bits: int) -> Rows:
    """The counts of each run's n-grams, from 1 to `longest`, by a hash of `bits` bits."""
    ids, ends = np.empty(len(symbols) * longest, np.int32), np.zeros_like(bounds)
    _hash_ngrams(symbols.astype(np.uint32, copy=False), bounds, longest, bits, ids, ends)
    return tally(Rows(ends, ids[: ends[-1]], np.ones(ends[-1], np.float32)), 1 << bits)


@kernel
def _hash_ngrams(
    symbols: np.ndarray, bounds: np.ndarray, longest: int, bits: int, ids: np.ndarray, ends: np.ndarray
) -> None:
    done = 0
    for run in range(len(bounds) - 1):
        for length in range(1, longest + 1):
            for start in range(bounds[run], bounds[run + 1] - length + 1):
                ids[done] = shingle(symbols, start, length) >> np.uint64(64 - bits)
                done += 1
        ends[run + 1] = done


@kernel
def _tally(
    bounds: np.ndarray,
    ids: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    new_bounds: np.ndarray,
    new_ids: np.ndarray,
    sums: np.ndarray,
) -> None:
    new_bounds[0] = done = 0
    for row in range(len(bounds) - 1):
        for entry in range(bounds[row], bounds[row + 1]):
            prefetch(places, wide(at(ids, min(entry + _AHEAD, len(ids) - 1))))
            column = np.uint64(at(ids, entry))
            is_new = places[column] < new_bounds[row]  # not seen since this row began
            place = np.uint64(done if is_new else places[column])
            places[column], new_ids[place] = place, column
            sums[np.uint64(done)] = 0  # needed only if it is new, but a branch costs more
            sums[place] += at(values, entry)
            done += is_new
        new_bounds[row + 1] = done


@kernel
def _multiply(
    bounds: np.ndarray, ids: np.ndarray, values: np.ndarray, matrix: np.ndarray, product: np.ndarray
) -> None:
    for row in range(len(bounds) - 1):
        total = product[row]
        for entry in range(bounds[row], bounds[row + 1]):
            coming = matrix[at(ids, min(entry + _AHEAD, len(ids) - 1))]
            for column in range(0, len(coming), 16):
                prefetch(coming, column)
            value, factors = values[entry], matrix[ids[entry]]
            for column in range(len(total)):
                total[column] += value * factors[column]
