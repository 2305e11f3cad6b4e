"""KernelTerm weights, and the spaces that term vectors are projected into: truncated SVD and its rivals."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from clsi.essays.features.sparse import Rows
from clsi.scales.products import gram
from clsi.storage.records import stored

_MOST_TERMS = 60_000
_EXACT_ESSAYS = 1500  # up to here the SVD is exact, and beyond it randomised
_RLSI_SPARSITY, _RLSI_RIDGE, _RLSI_ROUNDS = 0.01, 1.0, 15  # λ1 and λ2 of the paper's equation 1
_LDA_ROUNDS = 10


@stored("term-weights")
@dataclass
class TermWeights:
    """Which terms count, and how their values are weighted."""

    ids: np.ndarray
    weights: np.ndarray
    logarithmic: bool
    unit_length: bool

    @classmethod
    def fit(cls, rows: Rows, idf: bool, logarithmic: bool = True, unit_length: bool = True) -> "TermWeights":
        """Keep the terms of two essays or more."""
        essays = np.bincount(rows.ids, minlength=1)
        ids = np.flatnonzero(essays >= min(2, essays.max()))
        ids = np.sort(ids[np.argsort(-essays[ids], kind="stable")[:_MOST_TERMS]])
        weights = 1 + np.log(len(rows.bounds) / (1 + essays[ids])) if idf else np.ones(len(ids))
        return cls(ids.astype(np.int32), weights.astype(np.float32), logarithmic, unit_length)

    @functools.cached_property
    def _columns(self) -> np.ndarray:
        columns = np.full(self.ids[-1] + 2, -1, np.int32)
        columns[self.ids] = np.arange(len(self.ids))
        return columns

    def weigh(self, rows: Rows) -> Rows:
        """`rows` over the kept terms, numbered from 0."""
        columns = self._columns.take(rows.ids, mode="clip")
        rows = rows._replace(ids=columns).where(columns >= 0)
        values = (np.log1p(rows.values) if self.logarithmic else rows.values) * self.weights[rows.ids]
        if self.unit_length:
            values /= np.repeat(np.sqrt(rows.sums(values**2)).clip(1e-9), np.diff(rows.bounds))
        return rows._replace(values=values)


@stored("space")
@dataclass
class Space:
    terms: TermWeights
    axes: np.ndarray  # (terms, dimensions)

    @classmethod
    def by_svd(cls, rows: Rows, terms: TermWeights, dims: int, seed: int) -> "Space":
        return cls(terms, _singular_vectors(_matrix(rows, terms), dims, seed).astype(np.float32))

    @classmethod
    def by_rlsi(cls, rows: Rows, terms: TermWeights, dims: int, seed: int) -> "Space":
        """Minimise |D - UV|² + λ1 |U|₁ + λ2 |V|², for U and V in turn, starting from the SVD."""
        matrix = _matrix(rows, terms)
        topics = _singular_vectors(matrix, dims, seed).T.copy()

        def axes() -> np.ndarray:  # V = (UᵀU + λ2 I)⁻¹ Uᵀ D, so a new essay is projected linearly
            return np.linalg.solve(topics @ topics.T + _RLSI_RIDGE * np.eye(len(topics)), topics).T

        for _ in range(_RLSI_ROUNDS):
            essays = matrix @ axes()
            overlaps, targets = essays.T @ essays, (matrix.T @ essays).T
            for topic, own in enumerate(overlaps.diagonal()):
                pull = targets[topic] - overlaps[topic] @ topics + own * topics[topic]
                topics[topic] = (
                    np.sign(pull) * np.maximum(np.abs(pull) - _RLSI_SPARSITY / 2, 0) / max(own, 1e-12)
                )
        return cls(terms, axes().astype(np.float32))

    def project(self, rows: Rows) -> np.ndarray:
        return self.terms.weigh(rows).times(self.axes)


@stored("lda-space")
@dataclass
class LdaSpace:
    """Latent Dirichlet allocation."""

    terms: TermWeights
    affinities: np.ndarray  # (terms, topics): exp E[log p(term | topic)]
    rounds: int = 20  # of the update that projects an essay

    @classmethod
    def fit(cls, rows: Rows, terms: TermWeights, dims: int, seed: int) -> "LdaSpace":
        from sklearn.decomposition import LatentDirichletAllocation

        lda = LatentDirichletAllocation(dims, max_iter=_LDA_ROUNDS, max_doc_update_iter=20, random_state=seed)
        return cls(terms, lda.fit(_matrix(rows, terms)).exp_dirichlet_component_.T.astype(np.float32))

    def project(self, rows: Rows) -> np.ndarray:
        """The square roots of each essay's topic shares, by the variational update of Blei et al. (2003)."""
        from scipy.special import digamma

        rows, topics = self.terms.weigh(rows), self.affinities.shape[1]
        shares = np.ones((len(rows.bounds) - 1, topics))
        for row, share in enumerate(shares):
            entries = slice(*rows.bounds[row : row + 2])
            affinities = self.affinities[rows.ids[entries]].astype(float)
            for _ in range(self.rounds):
                expected = np.exp(digamma(share))
                share[:] = 1 / topics + expected * (
                    rows.values[entries] / (affinities @ expected + 1e-100) @ affinities
                )
        return np.sqrt(shares / shares.sum(1, keepdims=True))


def _matrix(rows: Rows, terms: TermWeights) -> Any:
    return terms.weigh(rows).to_scipy(len(terms.ids)).astype(float)


def _singular_vectors(matrix: Any, dims: int, seed: int) -> np.ndarray:
    """The leading right singular vectors, as columns."""
    from scipy.linalg import eigh
    from sklearn.utils.extmath import randomized_svd

    count = matrix.shape[0]
    dims = min(dims, *matrix.shape)
    if count > _EXACT_ESSAYS:
        return randomized_svd(matrix, dims, n_iter=4, random_state=seed)[2].T
    squares, left = eigh(gram(matrix), subset_by_index=(count - dims, count - 1))
    real = squares > 1e-5 * squares[-1]
    return (
        matrix.T @ (left[:, real] / np.sqrt(squares[real]))[:, ::-1]
        if real.any()
        else np.zeros((matrix.shape[1], 1))
    )
