"""The public scorer, in scikit-learn's manner."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from clsi.files.outputs import kinds
from clsi.files.outputs.guard import check_outputs
from clsi.messages import Message
from clsi.model.arguments import as_columns, as_prompts, as_texts
from clsi.model.assessing import assess
from clsi.model.fitting import fit_model
from clsi.model.model import Model
from clsi.model.setup import File
from clsi.scales.results import Assessment
from clsi.scales.settings import Settings
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_DEFAULT = Settings()


class Scorer(RegressorMixin, BaseEstimator):
    """Learns from marked essays or short answers, and scores new ones. docs/api.md lists the settings."""

    def __init__(
        self,
        method: str = _DEFAULT.method,
        *,
        lm: File | Wfst | None = None,
        confusions: File | Confusions | None = None,
        rule: int = _DEFAULT.rule,
        dims: int = _DEFAULT.dims,
        beam: int = _DEFAULT.beam,
        encoder: str | None = None,
        per_prompt: bool = False,
        shots: int | None = None,
        paraphraser: str | None = None,
        losses: tuple[str, ...] = _DEFAULT.losses,
        limits: tuple[float, float] | None = None,
        step: float | None = None,
        grades: Sequence[str] | None = None,
        seed: int = 0,
        jobs: int | None = None,
        spread: str = _DEFAULT.spread,
        stock: File | np.ndarray | None = None,
        writers: str = _DEFAULT.writers,
    ) -> None:
        self.method = method
        self.lm = lm
        self.confusions = confusions
        self.rule = rule
        self.dims = dims
        self.beam = beam
        self.encoder = encoder
        self.per_prompt = per_prompt
        self.shots = shots
        self.paraphraser = paraphraser
        self.losses = losses
        self.limits = limits
        self.step = step
        self.grades = grades
        self.seed = seed
        self.jobs = jobs
        self.spread = spread
        self.stock = stock
        self.writers = writers

    def fit(
        self,
        texts: Iterable[str],
        scores: Any,
        prompts: Iterable[str | None] | None = None,
        references: Mapping[str, Sequence[str]] | None = None,
        columns: Any = None,
    ) -> Self:
        """`scores` has a number or grade for each text, or maps each trait's name to such a list.

        `columns` maps names to such lists too: the groups and second raters to keep for an audit.
        """
        self.model_ = fit_model(self.get_params(), as_texts(texts), scores, prompts, references, columns)
        return self

    def assess(
        self, texts: Iterable[str], prompts: Iterable[str | None] | None = None, explain: bool = False
    ) -> list[Assessment]:
        """Each text's scores, intervals and flags and, with `explain`, what raised and lowered it."""
        check_is_fitted(self)
        texts = as_texts(texts)
        return list(
            assess(self.model_, zip(texts, as_prompts(prompts, len(texts)), strict=True), explain, self.jobs)
        )

    def predict(self, texts: Iterable[str], prompts: Iterable[str | None] | None = None) -> np.ndarray:
        """The main score of each text; NaN where there is none. Grades count 1, 2, ... from the worst."""
        mains = (
            next(iter(assessment.estimates.values()), None) for assessment in self.assess(texts, prompts)
        )
        return np.array([main.score if main else np.nan for main in mains])

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """R² of the main score, over the texts that have both a mark and a score."""
        predicted = self.predict(X)
        grades = next(iter(self.model_.scales.values())).grades
        marks = next(iter(as_columns(y, len(predicted), grades or None).values())).values
        if unscored := np.count_nonzero(np.isnan(predicted) & ~np.isnan(marks)):
            logging.getLogger(__name__).warning(
                Message("arguments.unscored", count=unscored, total=len(marks))
            )
        both = ~np.isnan(predicted + marks)
        weights = None if sample_weight is None else np.asarray(sample_weight)[both]
        return float(r2_score(marks[both], predicted[both], sample_weight=weights)) if both.any() else np.nan

    def save(self, path: File) -> None:
        check_is_fitted(self)
        check_outputs([(Path(path), kinds.MODEL)], [])
        self.model_.save(Path(path))

    @classmethod
    def load(cls, path: File) -> Self:
        """The fitted scorer, ready for a refit: `lm`, `confusions` and `stock` are those in the file."""
        model = Model.load(Path(path))
        scorer = cls(**vars(model.settings))
        if model.analyser:
            scorer.set_params(lm=model.analyser.decoder.wfst, confusions=model.analyser.decoder.confusions)
        if model.passages and len(model.passages.stock):
            scorer.stock = model.passages.stock
        scorer.model_ = model
        return scorer
