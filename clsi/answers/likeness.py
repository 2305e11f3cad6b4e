"""How alike two answers to a prompt are, by their wording and, with an encoder, their meaning."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from clsi.answers.cleaning import is_chinese
from clsi.answers.fragments import Fragments
from clsi.answers.meaning import Meaning, PooledMeaning
from clsi.scoring.products import inner_products
from clsi.storage.records import stored

_POPULARITY = 0.25  # a fragment weighs this power of its share: marks are about what many answers say
_WORDING_WEIGHTS = (0.5, 0.5)  # runs of characters; near pairs
_MEANING_WEIGHTS = (0.3, 0.3, 1.2)  # mean states; peak states; nearness to landmarks
_WIDTH = 3.0  # of the Gaussian kernel, in variances
_TINY = 1e-6


class Reading(NamedTuple):
    """Answers in the numbers that they are compared by."""

    views: list[Any]  # (answers, features) arrays, sparse or dense
    promise: np.ndarray  # (answers, 2): their coverage of the model answer, and of what the class wrote

    def rows(self, chosen: slice | np.ndarray) -> "Reading":
        return Reading([view[chosen] for view in self.views], self.promise[chosen])

    def scaled(self, factors: list[Any]) -> "Reading":
        """With each feature of each view multiplied by its factor."""
        products = (view * factor for view, factor in zip(self.views, factors, strict=True))
        views = [view if isinstance(view, np.ndarray) else view.tocsr() for view in products]
        return Reading(views, self.promise)


@stored("answer-reader")
@dataclass(frozen=True)
class Reader:
    """All that is learned from a prompt's answers without their scores."""

    wordings: list[Fragments]
    meaning: Meaning | PooledMeaning | None
    references: list[str]

    @classmethod
    def fit(cls, texts: list[str], references: list[str], encoder: str | None) -> "Reader":
        kinds = ("characters" if is_chinese(texts) else "letters", "pairs")
        wordings = [Fragments.count(kind, texts + references) for kind in kinds]
        return cls(wordings, Meaning.fit(encoder, texts) if encoder else None, references)

    @cached_property
    def _model_answers(self) -> np.ndarray:
        presence = self.wordings[0].presence(self.references).toarray()
        return presence.T / np.maximum(presence.sum(axis=1), 1)

    @cached_property
    def emphases(self) -> list[Any]:
        """For each view, what its features are multiplied by."""
        meanings = [1.0] * self.meaning.VIEWS if self.meaning else []
        return [*(wording.shares**_POPULARITY for wording in self.wordings), *meanings]

    def read(self, texts: list[str]) -> Reading:
        found = [wording.presence(texts) for wording in self.wordings]
        common = found[0] @ self.wordings[0].shares
        modelled = (found[0] @ self._model_answers).max(axis=1) if self.references else common
        meanings = self.meaning.views(texts) if self.meaning else []
        return Reading(found + meanings, np.sqrt(np.column_stack([modelled, common]))).scaled(self.emphases)


def variances(reading: Reading) -> np.ndarray:
    """For each view, the answers' mean squared distance from their centre."""
    spreads = [
        (view**2).sum() / view.shape[0] - ((view.sum(axis=0) / view.shape[0]) ** 2).sum()
        for view in reading.views
    ]
    return np.maximum(spreads, _TINY)


def likeness(these: Reading, those: Reading, view_variances: np.ndarray) -> np.ndarray:
    """A weighted mean of Gaussian kernels, one a view, as (these, those): 1 for equal answers."""
    weights = (_WORDING_WEIGHTS + _MEANING_WEIGHTS)[: len(these.views)]
    total = np.zeros((len(these.promise), len(those.promise)))
    for left, right, variance, weight in zip(these.views, those.views, view_variances, weights, strict=True):
        squares = -2 * (left @ right.T if isinstance(left, np.ndarray) else inner_products(left, right))
        squares += (left**2).sum(axis=1)[:, None]
        squares += (right**2).sum(axis=1)
        total += weight * np.exp(squares.clip(0) / (-_WIDTH * variance))
    return total / sum(weights)
