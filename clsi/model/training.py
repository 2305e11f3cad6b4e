"""Fitting a model, and cross-validating a method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy.linalg  # noqa: F401 (its BLAS must be loaded before its threads can be limited)

from clsi import __version__
from clsi.answers.grading import AnswerMethod
from clsi.answers.marker import AnswerMarker, Answers, fit_answers
from clsi.errors import ClsiError
from clsi.essays.analysis import Analyser, Analysis
from clsi.essays.flags.copies import CopyFinder
from clsi.essays.flags.owners import table_of
from clsi.essays.flags.passages import PassageFinder
from clsi.essays.flags.strays import StrayFinder
from clsi.essays.marker import FEWEST_ESSAYS, EssayMarker, fit_essays
from clsi.essays.method import EssayMethod
from clsi.messages import Message
from clsi.model.methods import Method
from clsi.model.model import Model, PromptModel, read
from clsi.model.register import Register
from clsi.model.validation import Validation
from clsi.progress import progress
from clsi.scales.batch import Batch, in_batches
from clsi.scales.calibration import conformal_margin
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.text.batches import batches
from clsi.text.prompts import match_references, prompt_key, warn_of_unused_references
from clsi.threads import in_threads, one_blas_thread

_FEWEST_FOR_A_PROMPT = 30
_JOINED = 12_000  # texts
_MOST_REMEMBERED = 20_000  # training essays whose passages a model knows


@dataclass
class Trainer:
    method: Method
    settings: Settings
    analyser: Analyser | None
    scales: dict[str, Scale]
    jobs: int | None = None
    references: Mapping[str, Sequence[str]] = field(default_factory=dict)
    stock: Sequence[str] | np.ndarray = ()  # texts, or a model's table of them

    def read(self, texts: Sequence[str], prompts: Sequence[str]) -> Batch:
        if self.settings.per_prompt and not self.method.for_answers and not any(prompts):
            raise ClsiError(Message("settings.no_prompts"))
        return read_all(self.analyser, texts, prompts, self.jobs)

    def fit(
        self,
        batch: Batch,
        scores: np.ndarray,
        lengths: np.ndarray,
        names: Sequence[str] = (),
        places: Sequence[str] = (),
    ) -> Model:
        """`scores` is (texts, traits), with NaN where there is no mark."""
        scores = self._keep_shots(scores, batch.prompts)
        held_out = np.full_like(scores, np.nan)
        with one_blas_thread():
            if isinstance(batch, Analysis):
                rows = self._usable_essays(batch, scores)
                by_prompt = self._essay_models(batch, rows, scores, held_out)
            else:
                assert isinstance(batch, Answers)
                rows = np.flatnonzero(~np.isnan(scores[:, 0]))
                by_prompt = self._answer_models(batch, scores, held_out)
        scales = dict(zip(self.scales, self._scales(scores[rows]), strict=True))
        prompts = batch.prompts[rows].tolist() if any(batch.prompts) else []
        validation = Validation(rows, scores[rows], held_out[rows], lengths[rows], prompts)
        digests = np.sort(batch.digests[rows])
        model = Model(self.settings, scales, self.analyser, by_prompt, validation, digests, None, __version__)
        if isinstance(batch, Analysis):
            ids = [names[row] for row in rows] if names else ()
            where = [places[row] if places else Message("fit.text", number=row + 1) for row in rows.tolist()]
            model.copies = CopyFinder(batch.sketches[rows])
            model.register = Register.of(batch.digests[rows], ids, where)
            model.passages = self._passage_finder(batch.texts[rows[:_MOST_REMEMBERED]])
            model.strays = StrayFinder()
        return model

    def _passage_finder(self, texts: np.ndarray) -> PassageFinder:
        assert self.analyser
        finder, parts = PassageFinder(), [part for part, _ in in_batches((text, "") for text in texts)]
        entries = [finder.entries(self.analyser.normalise(part)) for part in parts]
        stock = self.stock if isinstance(self.stock, np.ndarray) else finder.given(self.stock)
        return PassageFinder(table_of(entries, list(map(len, parts))), stock)

    def _keep_shots(self, scores: np.ndarray, prompts: np.ndarray) -> np.ndarray:
        """With `shots`, the scores of a few random rows at each level of each prompt, and no others."""
        if not self.settings.shots:
            return scores
        kept, levels = np.full_like(scores, np.nan), dict[tuple[str, float], int]()
        for row in np.random.default_rng(self.settings.seed).permutation(
            np.flatnonzero(~np.isnan(scores[:, 0]))
        ):
            level = prompts[row], scores[row, 0]
            levels[level] = levels.get(level, 0) + 1
            if levels[level] <= self.settings.shots:
                kept[row] = scores[row]
        return kept

    def _usable_essays(self, essays: Analysis, scores: np.ndarray) -> np.ndarray:
        marked = ~np.isnan(scores).any(1)
        rows = np.flatnonzero(marked & essays.scorable)
        if len(rows) < FEWEST_ESSAYS:
            message = Message("fit.too_few", count=len(rows), fewest=FEWEST_ESSAYS)
            raise ClsiError(
                Message("fit.not_chinese", message=message) if len(rows) < marked.sum() else message
            )
        for name, column in zip(self.scales, scores[rows].T, strict=True):
            if not np.ptp(column):
                raise ClsiError(Message("fit.one_level", column=name))
        return rows

    def _essay_models(
        self, essays: Analysis, rows: np.ndarray, scores: np.ndarray, held_out: np.ndarray
    ) -> dict[str, PromptModel]:
        assert self.analyser and isinstance(self.method, EssayMethod)
        groups = {"": rows}
        if self.settings.per_prompt:
            for prompt in sorted(set(essays.prompts[rows]) - {""}):
                own = rows[essays.prompts[rows] == prompt]
                if _FEWEST_FOR_A_PROMPT <= len(own) < len(rows):
                    groups[prompt] = own
        by_prompt = {}
        for prompt, own in groups.items():
            part = essays.take(own) if len(own) < len(essays) else essays
            scales = self._scales(scores[own])
            marker, held_out[own] = fit_essays(
                part, scores[own], scales, self.method, self.settings, self.analyser.decoder, self.jobs
            )
            by_prompt[prompt] = _prompt_model(marker, scores[own], held_out[own])
        return by_prompt

    def _answer_models(
        self, answers: Answers, scores: np.ndarray, held_out: np.ndarray
    ) -> dict[str, PromptModel]:
        assert isinstance(self.method, AnswerMethod)
        prompts = sorted(set(answers.prompts[~np.isnan(scores[:, 0])]))
        references = match_references(self.references, prompts)
        if references and not set(references) & set(prompts):
            raise ClsiError(
                Message("answers.other_references", references=sorted(references), prompts=prompts)
            )
        warn_of_unused_references(set(references) - set(answers.prompts))
        by_prompt = {}
        for prompt in progress(prompts, Message("progress.prompts"), len(prompts)):
            own = np.flatnonzero(answers.prompts == prompt)
            marker, held_out[own] = fit_answers(
                answers.texts[own].tolist(),
                scores[own],
                references.get(prompt, []),
                self._scales(scores[own]),
                self._blank_scores(),
                self.method,
                self.settings,
            )
            by_prompt[prompt] = _prompt_model(marker, scores[own], held_out[own])
        return by_prompt

    def _scales(self, scores: np.ndarray) -> list[Scale]:
        """The scales of these rows alone: questions may be marked out of different totals."""
        return [
            scale
            if self.settings.limits or scale.grades or np.isnan(column).all()
            else scale.narrowed(column)
            for scale, column in zip(self.scales.values(), scores.T, strict=True)
        ]

    def _blank_scores(self) -> list[float]:
        """The lowest of each whole scale. That is 0, unless a range, a grade or a mark says otherwise."""
        return [
            scale.low if scale.grades or (self.settings.limits and not trait) else min(scale.low, 0.0)
            for trait, scale in enumerate(self.scales.values())
        ]

    def cross_predict(self, batch: Batch, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """The main trait's raw scores, each from a model fitted, tuned and calibrated on the other folds."""
        raw, marked = np.full(len(scores), np.nan), ~np.isnan(scores[:, 0])
        names = np.unique(folds[marked])
        for fold in progress(
            names, Message("progress.cross_validating", method=self.settings.method), len(names)
        ):
            training, held = np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & marked)
            model = self.fit(batch.take(training), scores[training], np.zeros(len(training), int))
            for row, assessment in zip(held, model.assess_batch(batch.take(held)), strict=True):
                raw[row] = next((estimate.raw for estimate in assessment.estimates.values()), np.nan)
        return raw


def read_all(
    analyser: Analyser | None, texts: Sequence[str], prompts: Sequence[str], jobs: int | None
) -> Batch:
    if not texts:
        raise ClsiError(Message("fit.no_texts"))
    pairs = in_batches(zip(texts, map(prompt_key, prompts), strict=True))
    done = in_threads(lambda pair: read(analyser, *pair), pairs, 1 if analyser and analyser.encoder else jobs)
    # Joined as they come: the allocator would keep the memory of many small parts, and give back large ones.
    groups = batches(progress(done, Message("progress.reading"), len(texts), len), _JOINED, len)
    parts = [type(group[0]).join(group) for group in groups]
    return type(parts[0]).join(parts)


def _prompt_model(
    marker: EssayMarker | AnswerMarker, scores: np.ndarray, held_out: np.ndarray
) -> PromptModel:
    errors = (held_out - scores).T
    margins = [conformal_margin(column, scale) for column, scale in zip(errors, marker.scales, strict=True)]
    return PromptModel(marker, np.array(margins), np.sort(scores[~np.isnan(scores[:, 0]), 0]))
