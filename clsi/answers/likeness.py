"""How alike two answers to a prompt are, by their wording and, with an encoder, their meaning."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from clsi.answers.cleaning import is_chinese
from clsi.answers.fragments import CHARACTERS, LETTERS, PAIRS, Fragments, Pairs, Runs
from clsi.answers.meaning import Meaning
from clsi.encoders.states import Encoder
from clsi.scales.products import inner_products
from clsi.storage.records import stored

_WORDING_WEIGHTS = (0.5, 0.5)  # runs of characters; near pairs
_MEANING_WEIGHTS = (0.3, 0.3, 1.2)  # mean states; peak states; nearness to landmarks
_TINY = 1e-6


class Features(NamedTuple):
    """Answers in the numbers that they are compared by."""

    views: list[Any]  # (answers, features) arrays, sparse or dense
    coverages: np.ndarray  # (answers, 2): their coverage of the model answer, and of what the class wrote

    def rows(self, chosen: slice | np.ndarray) -> "Features":
        return Features([view[chosen] for view in self.views], self.coverages[chosen])

    def scaled(self, factors: list[Any]) -> "Features":
        """With each feature of each view multiplied by its factor."""
        products = (view * factor for view, factor in zip(self.views, factors, strict=True))
        views = [view if isinstance(view, np.ndarray) else view.tocsr() for view in products]
        return Features(views, self.coverages)


@stored("featuriser")
@dataclass(frozen=True)
class Featuriser:
    """All that is learned from a prompt's answers without their scores."""

    wordings: list[Fragments]
    meaning: Meaning | None
    references: list[str]
    popularity: float = 0.25  # a fragment weighs this power of its share: marks turn on what many answers say

    @classmethod
    def fit(cls, texts: list[str], references: list[str], encoder: str | None) -> "Featuriser":
        cuts: list[Runs | Pairs] = [CHARACTERS if is_chinese(texts) else LETTERS, PAIRS]
        wordings = [Fragments.count(cut, texts + references) for cut in cuts]
        return cls(wordings, Meaning.fit(Encoder(encoder), texts) if encoder else None, references)

    @cached_property
    def _model_answers(self) -> np.ndarray:
        presence = self.wordings[0].presence(self.references).toarray()
        return presence.T / np.maximum(presence.sum(axis=1), 1)

    @cached_property
    def emphases(self) -> list[Any]:
        """For each view, what its features are multiplied by."""
        meanings = [1.0] * len(self.meaning.spreads) if self.meaning else []
        return [*(wording.shares**self.popularity for wording in self.wordings), *meanings]

    def read(self, texts: list[str]) -> Features:
        found = [wording.presence(texts) for wording in self.wordings]
        common = found[0] @ self.wordings[0].shares
        modelled = (found[0] @ self._model_answers).max(axis=1) if self.references else common
        meanings = self.meaning.views(texts) if self.meaning else []
        return Features(found + meanings, np.sqrt(np.column_stack([modelled, common]))).scaled(self.emphases)


@stored("likeness")
@dataclass(frozen=True)
class Likeness:
    """A weighted mean of Gaussian kernels, one a view."""

    variances: np.ndarray  # for each view, the answers' mean squared distance from their centre
    weights: tuple[float, ...]
    width: float = 3.0  # in variances

    @classmethod
    def fit(cls, answers: Features) -> "Likeness":
        spreads = [
            (view**2).sum() / view.shape[0] - ((view.sum(axis=0) / view.shape[0]) ** 2).sum()
            for view in answers.views
        ]
        return cls(np.maximum(spreads, _TINY), (_WORDING_WEIGHTS + _MEANING_WEIGHTS)[: len(spreads)])

    def __call__(self, these: Features, those: Features) -> np.ndarray:
        """As (these, those): 1 for equal answers."""
        total = np.zeros((len(these.coverages), len(those.coverages)))
        for left, right, variance, weight in zip(
            these.views, those.views, self.variances, self.weights, strict=True
        ):
            squares = -2 * (left @ right.T if isinstance(left, np.ndarray) else inner_products(left, right))
            squares += (left**2).sum(axis=1)[:, None]
            squares += (right**2).sum(axis=1)
            total += weight * np.exp(squares.clip(0) / (-self.width * variance))
        return total / sum(self.weights)
