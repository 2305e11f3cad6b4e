"""Near-copies, found from MinHash sketches without comparing every pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clsi.essays.features.shingles import NO_SHINGLE
from clsi.storage.records import stored

_LARGEST_FAMILY = 0.2  # of the texts: one fold


@stored("copy-finder")
@dataclass(frozen=True)
class CopyFinder:
    training: np.ndarray  # the sketches of the training texts
    alike: float = 0.4  # the share of shingles in common: about one character in nine changed
    fewest_shingles: int = 12
    neighbours: int = 2

    @cached_property
    def _ranked(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each key, the training texts in its order, and their keys."""
        return [(order := np.argsort(known), known[order]) for known in self.training.view(np.uint64).T]

    def find(self, sketches: np.ndarray, selves: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Each text's near-copy in training, other than its entry in `selves`, and in the batch; or -1."""
        selves = np.full(len(sketches), -1) if selves is None else selves
        originals, twins = np.full((2, len(sketches)), -1)
        usable = np.flatnonzero((sketches != NO_SHINGLE).sum(1) >= self.fewest_shingles)
        if not len(usable):
            return originals, twins
        # Two columns side by side make a key. Only texts that share a key are compared.
        for keys, (ranking, known) in zip(sketches.view(np.uint64).T, self._ranked, strict=True):
            rows = usable[np.argsort(keys[usable], kind="stable")]
            keys = keys[rows]
            for step in range(1, min(self.neighbours + 1, len(rows))):
                shared = np.flatnonzero(keys[:-step] == keys[step:])
                if len(shared):
                    first, second = rows[shared], rows[shared + step]
                    alike = self._are_alike(sketches[first], sketches[second])
                    twins[first[alike]], twins[second[alike]] = second[alike], first[alike]
            places = np.searchsorted(known, keys)
            for step in range(min(self.neighbours, len(known))):
                ranks = np.minimum(places + step, len(known) - 1)
                others = ranking[ranks]
                shared = np.flatnonzero((known[ranks] == keys) & (others != selves[rows]))
                if len(shared):
                    shared = shared[self._are_alike(sketches[rows[shared]], self.training[others[shared]])]
                    originals[rows[shared]] = others[shared]
        return originals, twins

    def _are_alike(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        filled = (first != NO_SHINGLE) | (second != NO_SHINGLE)
        shared = np.count_nonzero((first == second) & filled, axis=1)
        return shared >= self.alike * np.count_nonzero(filled, axis=1)


def families(sketches: np.ndarray, digests: np.ndarray) -> np.ndarray:
    """For each text, the first row of those that copy each other. Folds must not split a family."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    _, firsts, copies = np.unique(digests, return_index=True, return_inverse=True)
    rows, twins = np.arange(len(digests)), CopyFinder(sketches[:0]).find(sketches)[1]
    links = np.tile(rows, 2), np.concatenate([firsts[copies], np.where(twins < 0, rows, twins)])
    labels = connected_components(
        coo_array((np.ones(2 * len(rows)), links), (len(rows),) * 2), directed=False
    )[1]
    if np.bincount(labels).max() > _LARGEST_FAMILY * len(rows):  # all to one pattern: only exact copies count
        return firsts[copies]
    return np.unique(labels, return_index=True)[1][labels]
