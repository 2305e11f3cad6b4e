"""Fitting a model, and cross-validating a method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
import scipy.linalg  # noqa: F401 (its BLAS must be loaded before its threads can be limited)
from threadpoolctl import threadpool_limits

from clsi import __version__
from clsi.answers.markers import AnswerMarker, fit_answers
from clsi.compiled import in_threads
from clsi.errors import ClsiError
from clsi.model.model import Answers, Desk, Model, read
from clsi.model.validation import Validation
from clsi.progress import progress
from clsi.scoring.analysis import Analysis, Material, Reader, batches
from clsi.scoring.calibration import conformal_margin
from clsi.scoring.marker import FEWEST_ESSAYS, EssayMarker, fit_essays
from clsi.scoring.scale import Scale
from clsi.scoring.settings import ANSWER_METHODS, Settings
from clsi.text.prompts import match_references, prompt_key, warn_of_unused_references
from clsi.wfst.confusions import read_confusions
from clsi.wfst.files import open_lm

File = str | PathLike[str]
_FEWEST_FOR_A_PROMPT = 30


def open_reader(settings: Settings, lm: File | None, confusions: File | None) -> Reader | None:
    if settings.method in ANSWER_METHODS:
        return None
    modified = settings.method in ("combined", "modified")
    table = read_confusions(Path(confusions) if confusions else None) if modified else None
    return Reader(settings, open_lm(Path(lm) if lm else None), table)


@dataclass
class Trainer:
    settings: Settings
    reader: Reader | None
    scales: dict[str, Scale]
    jobs: int | None = None
    references: Mapping[str, Sequence[str]] = field(default_factory=dict)
    scale_is_given: bool = False  # otherwise each prompt that has its own scorer also has its own range

    def read(self, texts: Sequence[str], prompts: Sequence[str]) -> Material:
        return read_all(self.reader, texts, prompts, self.jobs)

    def fit(self, material: Material, scores: np.ndarray, lengths: np.ndarray) -> Model:
        """`scores` is (texts, traits), with NaN where there is no mark."""
        scores = self._keep_shots(scores, material.prompts)
        held_out = np.full_like(scores, np.nan)
        # One thread for each sum, so that no result depends on the number of cores.
        with threadpool_limits(1, "blas"):
            if isinstance(material, Analysis):
                rows = self._usable_essays(material, scores)
                desks = self._essay_desks(material, rows, scores, held_out)
            else:
                assert isinstance(material, Answers)
                rows = np.flatnonzero(~np.isnan(scores[:, 0]))
                desks = self._answer_desks(material, scores, held_out)
        scales = dict(zip(self.scales, self._scales(scores[rows]), strict=True))
        prompts = material.prompts[rows].tolist() if any(material.prompts) else []
        validation = Validation(rows, scores[rows], held_out[rows], lengths[rows], prompts)
        sketches = material.sketches[rows] if isinstance(material, Analysis) else np.zeros((0, 0), np.uint32)
        digests = np.sort(material.digests[rows])
        return Model(self.settings, scales, self.reader, desks, validation, digests, sketches, __version__)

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
            advice = " For answers in English, use --method short-answer." if len(rows) < marked.sum() else ""
            raise ClsiError(
                f"there are {len(rows)} marked essays in Chinese. At least {FEWEST_ESSAYS} are needed, "
                f"and 30 or more are advised.{advice}"
            )
        for name, column in zip(self.scales, scores[rows].T, strict=True):
            if not np.ptp(column):
                raise ClsiError(
                    f"every essay has the same mark in {name}, so there is nothing to learn from."
                )
        return rows

    def _essay_desks(
        self, essays: Analysis, rows: np.ndarray, scores: np.ndarray, held_out: np.ndarray
    ) -> dict[str, Desk]:
        assert self.reader
        groups = {"": rows}
        if self.settings.per_prompt:
            for prompt in sorted(set(essays.prompts[rows]) - {""}):
                own = rows[essays.prompts[rows] == prompt]
                if _FEWEST_FOR_A_PROMPT <= len(own) < len(rows):
                    groups[prompt] = own
        desks = {}
        for prompt, own in groups.items():
            part = essays.take(own) if len(own) < len(essays) else essays
            scales = self._scales(scores[own])
            marker, held_out[own] = fit_essays(
                part, scores[own], scales, self.settings, self.reader.wfst, self.jobs
            )
            desks[prompt] = _desk(marker, scores[own], held_out[own])
        return desks

    def _answer_desks(self, answers: Answers, scores: np.ndarray, held_out: np.ndarray) -> dict[str, Desk]:
        prompts = sorted(set(answers.prompts[~np.isnan(scores[:, 0])]))
        references = match_references(self.references, prompts)
        if references and not set(references) & set(prompts):
            raise ClsiError(
                f"the references are for the prompts {sorted(references)}, but the answers are to {prompts}."
            )
        warn_of_unused_references(set(references) - set(answers.prompts))
        desks = {}
        for prompt in progress(prompts, "Fitting prompts", len(prompts)):
            own = np.flatnonzero(answers.prompts == prompt)
            marker, held_out[own] = fit_answers(
                answers.texts[own].tolist(),
                scores[own],
                references.get(prompt, []),
                self._scales(scores[own]),
                self.settings,
            )
            desks[prompt] = _desk(marker, scores[own], held_out[own])
        return desks

    def _scales(self, scores: np.ndarray) -> list[Scale]:
        """The scales of these rows alone: questions may be marked out of different totals."""
        return [
            scale if self.scale_is_given or scale.grades or np.isnan(column).all() else scale.narrowed(column)
            for scale, column in zip(self.scales.values(), scores.T, strict=True)
        ]

    def cross_predict(self, material: Material, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """The main trait's raw scores, each from a model fitted, tuned and calibrated on the other folds."""
        raw, marked = np.full(len(scores), np.nan), ~np.isnan(scores[:, 0])
        names = np.unique(folds[marked])
        for fold in progress(names, f"Cross-validating {self.settings.method}", len(names)):
            training, held = np.flatnonzero(folds != fold), np.flatnonzero((folds == fold) & marked)
            model = self.fit(material.take(training), scores[training], np.zeros(len(training), int))
            for row, assessment in zip(held, model.assess_material(material.take(held)), strict=True):
                raw[row] = next((estimate.raw for estimate in assessment.estimates.values()), np.nan)
        return raw


def read_all(
    reader: Reader | None, texts: Sequence[str], prompts: Sequence[str], jobs: int | None
) -> Material:
    if not texts:
        raise ClsiError("there are no texts.")
    pairs = batches(zip(texts, map(prompt_key, prompts), strict=True))
    done = in_threads(
        lambda batch: read(reader, *batch), pairs, 1 if reader and reader.settings.encoder else jobs
    )
    parts = list(progress(done, "Reading essays", len(texts), len))
    return type(parts[0]).join(parts)


def _desk(marker: EssayMarker | AnswerMarker, scores: np.ndarray, held_out: np.ndarray) -> Desk:
    errors = (held_out - scores).T
    margins = [conformal_margin(column, scale) for column, scale in zip(errors, marker.scales, strict=True)]
    return Desk(marker, np.array(margins), np.sort(scores[~np.isnan(scores[:, 0]), 0]))
