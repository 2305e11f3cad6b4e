"""The public scorer and vectoriser, in scikit-learn's manner."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from clsi.errors import ClsiError
from clsi.model.model import Model
from clsi.model.training import File, Trainer, open_reader, read_all
from clsi.scoring.analysis import Analysis
from clsi.scoring.methods import fit_space
from clsi.scoring.pretrained import anchored
from clsi.scoring.results import Assessment
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.text.marks import Marked, parse_marks

_DEFAULT = Settings()


class Scorer(RegressorMixin, BaseEstimator):
    """Learns from marked essays or short answers, and scores new ones. docs/api.md lists the settings."""

    def __init__(
        self,
        method: str = _DEFAULT.method,
        *,
        lm: File | None = None,
        confusions: File | None = None,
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

    def fit(
        self,
        texts: Iterable[str],
        scores: Any,
        prompts: Iterable[str | None] | None = None,
        references: Mapping[str, Sequence[str]] | None = None,
    ) -> Self:
        """`scores` has a number or grade for each text, or maps each trait's name to such a list."""
        texts = _as_texts(texts)
        trainer, marks = prepare(self, scores, len(texts), references)
        material = trainer.read(texts, as_prompts(prompts, len(texts)))
        self.model_ = trainer.fit(material, marks, np.array(list(map(len, texts))))
        return self

    def assess(
        self, texts: Iterable[str], prompts: Iterable[str | None] | None = None, explain: bool = False
    ) -> list[Assessment]:
        """Each text's scores, intervals and flags and, with `explain`, what raised and lowered it."""
        check_is_fitted(self)
        texts = _as_texts(texts)
        return self.model_.assess(
            zip(texts, as_prompts(prompts, len(texts)), strict=True), explain, self.jobs
        )

    def predict(self, texts: Iterable[str], prompts: Iterable[str | None] | None = None) -> np.ndarray:
        """The main score of each text; NaN where there is none. Grades count 1, 2, ... from the worst."""
        mains = (
            next(iter(assessment.estimates.values()), None) for assessment in self.assess(texts, prompts)
        )
        return np.array([main.score if main else np.nan for main in mains])

    def save(self, path: File) -> None:
        check_is_fitted(self)
        self.model_.save(Path(path))

    @classmethod
    def load(cls, path: File) -> Self:
        model = Model.load(Path(path))
        scorer = cls(**vars(model.settings))
        scorer.model_ = model
        return scorer


class Vectorizer(TransformerMixin, BaseEstimator):
    """Essays as points in the CLSI space (`genuine`, `modified`), or in a rival's, for a `Pipeline`."""

    def __init__(
        self,
        method: str = "modified",
        *,
        lm: File | None = None,
        confusions: File | None = None,
        rule: int = _DEFAULT.rule,
        dims: int = _DEFAULT.dims,
        beam: int = _DEFAULT.beam,
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        self.method = method
        self.lm = lm
        self.confusions = confusions
        self.rule = rule
        self.dims = dims
        self.beam = beam
        self.seed = seed
        self.jobs = jobs

    def fit(self, texts: Iterable[str], scores: Any = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], scores: Any = None) -> np.ndarray:
        if self.method not in ("genuine", "modified", "lsi", "glsa", "rlsi", "lda"):
            raise ClsiError(
                f"the method {self.method!r} has no space. Use genuine, modified, lsi, glsa, rlsi or lda."
            )
        settings = Settings(self.method, self.rule, self.dims, self.beam, seed=self.seed)
        self.reader_ = open_reader(settings, self.lm, self.confusions)
        essays = self._read(texts)
        self.space_ = fit_space(essays, settings)
        return self.space_.project(essays.terms)

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        return self.space_.project(self._read(texts).terms)

    def _read(self, texts: Iterable[str]) -> Analysis:
        texts = _as_texts(texts)
        essays = read_all(self.reader_, texts, [""] * len(texts), self.jobs)
        assert isinstance(essays, Analysis)
        return essays


def prepare(
    scorer: Scorer, scores: Any, count: int, references: Mapping[str, Sequence[str]] | None
) -> tuple[Trainer, np.ndarray]:
    """A trainer with the scorer's settings, and the scores as (texts, traits)."""
    settings = Settings(**{name: getattr(scorer, name) for name in vars(_DEFAULT)})
    if settings.encoder:
        settings = replace(settings, encoder=anchored(settings.encoder))
    named = hasattr(scores, "keys") and getattr(scores, "ndim", 2) == 2  # a mapping or a data frame
    columns = {str(name): scores[name] for name in scores} if named else {"score": scores}
    marks = {name: _as_marks(column, scorer.grades) for name, column in columns.items()}
    scales: dict[str, Scale] = {}
    for name, (values, grades) in marks.items():
        if values.shape != (count,):
            raise ClsiError(f"there are {count} texts, but {name} has the shape {values.shape}.")
        if np.isnan(values).all() or np.isinf(values).any():
            raise ClsiError(f"{name} must hold marks, all of them finite.")
        # The range and step that a user sets are those of the main score.
        given = (None, None) if scales else (scorer.limits, scorer.step)
        scales[name] = Scale.of_grades(grades) if grades else Scale.infer(values, *given)
    reader = open_reader(settings, scorer.lm, scorer.confusions)
    references = {
        str(prompt): [texts] if isinstance(texts, str) else texts
        for prompt, texts in (references or {}).items()
    }
    trainer = Trainer(settings, reader, scales, scorer.jobs, references, scorer.limits is not None)
    return trainer, np.column_stack([marked.values for marked in marks.values()])


def as_prompts(prompts: Iterable[Any] | None, count: int) -> list[str]:
    listed = (
        [""] * count if prompts is None else ["" if _missing(prompt) else str(prompt) for prompt in prompts]
    )
    if len(listed) != count:
        raise ClsiError(f"there are {count} texts, but {len(listed)} prompts.")
    return listed


def _missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _as_texts(texts: Iterable[Any]) -> list[str]:
    listed = ["" if _missing(text) else text for text in texts]
    if (
        isinstance(texts, str)
        or getattr(texts, "ndim", 1) != 1
        or not all(isinstance(text, str) for text in listed)
    ):
        raise ClsiError("texts must be a list of strings, one for each essay.")
    return listed


def _as_marks(column: Any, grades: Sequence[str] | None) -> Marked:
    if isinstance(column, Marked):
        return column
    cells = list(column)
    if any(isinstance(cell, str) for cell in cells):
        return parse_marks(["" if _missing(cell) else str(cell) for cell in cells], grades)
    return Marked(np.array(cells, float))
