"""Choosing the marks that would most reduce a Gaussian process's uncertainty."""

from collections.abc import Sequence

import numpy as np

_MOST_CONSIDERED = 3000  # texts on a prompt; beyond that, a random sample stands for them


def sample_rows(rows: Sequence[int], count: int, seed: int) -> list[int]:
    return sorted(np.random.default_rng(seed).permutation(rows)[: max(_MOST_CONSIDERED, count)].tolist())


def most_telling(
    covariance: np.ndarray, noise: float, count: int, kinds: np.ndarray, known: np.ndarray
) -> list[int]:
    """Up to `count` positions, best first. One text of each kind is enough, and the `known` have marks."""

    def observe(position: int) -> None:
        shared = covariance[position].copy()
        covariance[:] -= np.outer(shared, shared / (shared[position] + noise))

    available, picked = ~np.isin(kinds, kinds[known]), list[int]()
    for position in np.flatnonzero(~available).tolist():
        observe(position)
    while len(picked) < count and available.any():
        explained = np.einsum("ij,ij->i", covariance, covariance) / (covariance.diagonal() + noise)
        picked.append(int(np.where(available, explained, -1).round(9).argmax()))
        available[kinds == kinds[picked[-1]]] = False
        observe(picked[-1])
    return picked
