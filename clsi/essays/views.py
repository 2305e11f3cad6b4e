"""Views of an essay. Each maps it to features whose inner product is one term of the SVM's kernel."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.sparse import Rows
from clsi.essays.space import LdaSpace, Space, TermWeights
from clsi.storage.records import stored

_FURTHEST = 3.0  # standard deviations; nothing is gained by going beyond what training saw


class View(Protocol):
    def features(self, essays: Analysis) -> np.ndarray | Rows: ...


class DenseView(Protocol):
    def features(self, essays: Analysis) -> np.ndarray: ...


@stored("projection")
@dataclass
class Projection:
    """The essay's place in the CLSI space, or in a rival's."""

    space: Space | LdaSpace

    def features(self, essays: Analysis) -> np.ndarray:
        return self.space.project(essays.terms)


@stored("character-ngrams")
@dataclass
class CharacterNgrams:
    terms: TermWeights

    def features(self, essays: Analysis) -> Rows:
        return self.terms.weigh(essays.character_ngrams)


@stored("measures")
@dataclass
class Measures:
    """Some of the profile, standardised."""

    names: list[str]
    means: np.ndarray
    spreads: np.ndarray
    furthest: float = _FURTHEST

    @classmethod
    def fit(cls, essays: Analysis, *starts: str) -> "Measures":
        names = [name for name in essays.profile if name.startswith(starts)]
        values = np.column_stack([essays.profile[name] for name in names])
        return cls(names, values.mean(0), _spreads(values))

    def features(self, essays: Analysis) -> np.ndarray:
        values = np.column_stack([essays.profile[name] for name in self.names])
        return ((values - self.means) / self.spreads).clip(-self.furthest, self.furthest)


@stored("embedding")
@dataclass
class Embedding:
    """The encoder's hidden states, standardised."""

    means: np.ndarray
    spreads: np.ndarray
    furthest: float = _FURTHEST

    @classmethod
    def fit(cls, essays: Analysis) -> "Embedding":
        return cls(essays.embeddings.mean(0, dtype=float), _spreads(essays.embeddings))

    def features(self, essays: Analysis) -> np.ndarray:
        return ((essays.embeddings - self.means) / self.spreads).clip(-self.furthest, self.furthest)


def _spreads(values: np.ndarray) -> np.ndarray:
    """Standard deviations; infinite for a constant, which then counts for nothing."""
    spreads = values.std(0, dtype=float)
    return np.where(spreads > 1e-6, spreads, np.inf)


@stored("curves")
@dataclass
class Curves:
    """A smooth curve in each measure: a line and a few bumps."""

    measures: Measures
    slope: float = 0.25
    bumps: tuple[float, ...] = (-2.5, -1.5, -0.5, 0.5, 1.5, 2.5)

    def features(self, essays: Analysis) -> np.ndarray:
        values = self.measures.features(essays)
        return np.hstack([self.slope * values, *(np.exp(-((values - bump) ** 2)) for bump in self.bumps)])


@stored("prompts")
@dataclass
class Prompts:
    """A level for each prompt or, with `slope`, a slope. An unseen prompt gets the average."""

    names: list[str]
    shares: np.ndarray
    slope: Measures | None

    @classmethod
    def fit(cls, essays: Analysis, slope: Measures | None = None, most: int = 300) -> "Prompts":
        names, counts = np.unique(essays.prompts, return_counts=True)
        kept = np.argsort(-counts, kind="stable")[:most]
        return cls(names[kept].tolist(), counts[kept] / len(essays), slope)

    def features(self, essays: Analysis) -> np.ndarray:
        known = essays.prompts[:, None] == np.array(self.names, object)
        levels = np.where(known.any(1, keepdims=True), known, self.shares)
        return levels * self.slope.features(essays) if self.slope else levels


@stored("radial")
@dataclass
class Radial:
    """A Gaussian kernel over another view, by Nyström's method: exact while every essay is a landmark."""

    view: DenseView
    landmarks: np.ndarray
    gamma: float
    whitening: np.ndarray

    @classmethod
    def fit(cls, view: DenseView, essays: Analysis, sharpness: float, most: int) -> "Radial":
        """The first `most` essays are the landmarks, so `essays` must be in random order."""
        from scipy.linalg import cholesky
        from scipy.linalg.lapack import dtrtri

        landmarks = view.features(essays.take(np.arange(min(most, len(essays)))))
        gamma = sharpness / max(float(landmarks.var(0).sum()), 1e-12)
        kernel = _gaussian(landmarks, landmarks, gamma) + 1e-4 * np.eye(len(landmarks))
        return cls(view, landmarks, gamma, dtrtri(cholesky(kernel))[0])

    def features(self, essays: Analysis) -> np.ndarray:
        return _gaussian(self.view.features(essays), self.landmarks, self.gamma) @ self.whitening


def _gaussian(points: np.ndarray, landmarks: np.ndarray, gamma: float) -> np.ndarray:
    distances = (points**2).sum(1)[:, None] + (landmarks**2).sum(1) - 2 * points @ landmarks.T
    return np.exp(-gamma * distances.clip(0))
