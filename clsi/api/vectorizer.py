"""The public vectoriser, in scikit-learn's manner."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from clsi.errors import ClsiError
from clsi.essays.analysis import Analysis
from clsi.essays.method import EssayMethod
from clsi.messages import Message
from clsi.model.arguments import as_texts
from clsi.model.methods import METHODS
from clsi.model.setup import File, open_analyser
from clsi.model.training import read_all
from clsi.scales.settings import Settings

_SPACES = {name: m.fit_space for name, m in METHODS.items() if isinstance(m, EssayMethod) and m.fit_space}


@dataclass(eq=False, repr=False)
class Vectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Essays as points in the CLSI space (`genuine`, `modified`), or in a rival's, for a `Pipeline`."""

    method: str = "modified"
    _: KW_ONLY
    lm: File | None = None
    confusions: File | None = None
    rule: int = Settings.rule
    dims: int = Settings.dims
    beam: int = Settings.beam
    seed: int = 0
    jobs: int | None = None

    def fit(self, texts: Iterable[str], scores: Any = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], scores: Any = None) -> np.ndarray:
        if self.method not in _SPACES:
            raise ClsiError(Message("settings.no_space", name=self.method, names=list(_SPACES)))
        settings = Settings(self.method, self.rule, self.dims, self.beam, seed=self.seed)
        self.analyser_ = open_analyser(settings, self.lm, self.confusions)
        essays = self._read(texts)
        self.space_ = _SPACES[self.method](essays, settings)
        points = self.space_.project(essays.terms)
        self._n_features_out = points.shape[1]
        return points

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        return self.space_.project(self._read(texts).terms)

    def _read(self, texts: Iterable[str]) -> Analysis:
        texts = as_texts(texts)
        essays = read_all(self.analyser_, texts, [""] * len(texts), self.jobs)
        assert isinstance(essays, Analysis)
        return essays
