"""The public scorer: a caller of the marking pipeline, for programs that hold their own texts."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from clsi.files.documents.essay_parts import Parts
from clsi.files.essays.essay import Essay
from clsi.files.outputs import kinds
from clsi.files.outputs.guard import check_outputs
from clsi.marking.ratings import learn_ratings
from clsi.marking.scoring import scored
from clsi.messages import Message
from clsi.model.arguments import as_columns, as_prompts, as_texts
from clsi.model.fitting import fit_model
from clsi.model.model import Model
from clsi.model.setup import File
from clsi.scales.results import Assessment
from clsi.scales.settings import Settings
from clsi.text.spans import Span
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

if TYPE_CHECKING:
    from clsi.reader.reader import Reader

_log = logging.getLogger(__name__)


class _WholeText(Essay):
    """A program passes just what it wants scored, so no title or name line is set aside."""

    @cached_property
    def parts(self) -> Parts:
        return Parts(Span(0, len(self.text)))


@dataclass(eq=False, repr=False)
class Scorer(RegressorMixin, BaseEstimator):
    """Learns from marked essays or short answers, and scores new ones. docs/api.md lists the settings."""

    method: str = Settings.method
    _: KW_ONLY
    lm: File | Wfst | None = None
    confusions: File | Confusions | None = None
    rule: int = Settings.rule
    dims: int = Settings.dims
    beam: int = Settings.beam
    encoder: str | None = None
    per_prompt: bool = False
    shots: int | None = None
    paraphraser: str | None = None
    losses: tuple[str, ...] = Settings.losses
    limits: tuple[float, float] | None = None
    step: float | None = None
    grades: Sequence[str] | None = None
    seed: int = 0
    jobs: int | None = None
    spread: str = Settings.spread
    stock: File | np.ndarray | None = None
    writers: str = Settings.writers
    reader: str | None = None
    reader_model: str | None = None
    reader_remote: bool = False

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
        essays, reader = _essays(texts, prompts), self._reader()
        texts, prompts = [one.text for one in essays], [one.prompt for one in essays]
        model = fit_model(self.get_params(), texts, scores, prompts, references, columns)
        if reader:
            _log.info(learn_ratings(reader, model, essays))
            reader.report()
        self.model_ = model
        return self

    def assess(
        self, texts: Iterable[str], prompts: Iterable[str | None] | None = None, explain: bool = False
    ) -> list[Assessment]:
        """Each text's scores, intervals and flags and, with `explain`, what raised and lowered it."""
        check_is_fitted(self)
        reader = self._reader() if self.model_.reader_terms else None
        scripts = list(scored(self.model_, _essays(texts, prompts), None, explain, self.jobs, reader=reader))
        if reader:
            reader.report()
        return [script.assessment for script in scripts]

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
            _log.warning(Message("arguments.unscored", count=unscored, total=len(marks)))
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

    def _reader(self) -> "Reader | None":
        if self.reader is None:
            return None
        from clsi.reader.reader import Reader

        return Reader.at(self.reader, self.reader_model, self.reader_remote)


def _essays(texts: Iterable[str], prompts: Iterable[str | None] | None) -> list[Essay]:
    texts = as_texts(texts)
    pairs = zip(texts, as_prompts(prompts, len(texts)), strict=True)
    return [_WholeText("", text, prompt, id_is_ordinal=True) for text, prompt in pairs]
