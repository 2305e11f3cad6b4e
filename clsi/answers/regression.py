"""The short-answer method: Gaussian-process regression on likeness, with coverage as its prior mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clsi.answers.calibration import Calibration
from clsi.answers.focus import Focus
from clsi.answers.grading import Question, nearest_marked
from clsi.answers.ladder import Ladder
from clsi.answers.likeness import Reader, Reading, likeness, variances
from clsi.errors import ClsiError
from clsi.scoring.folds import deal_folds
from clsi.scoring.results import Influence, Note
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.storage.records import stored

MOST_MARKED = 6000  # a prompt: memory grows with the square
NOISE = 0.15  # the variance of a mark, against a likeness of 1
_MOST_UNMARKED = 3000  # more would change nothing
_PROMISE = 0.2  # before any mark is seen: standard deviations of score for one of either coverage
_FOCUS = 0.6  # the share of likeness that is in what the marks turn on
_ROUGH_NOISE = 3.0  # of a first regression, so smooth that it takes only the broad trend out of the marks
_FOLDS = 5
_FREE_MEAN = 10.0  # the prior variance of the mean score


@stored("answer-regression")
@dataclass(frozen=True)
class Regression:
    """With a ladder, the weights, slopes and intercept have a last axis for its steps."""

    reader: Reader
    variances: np.ndarray
    marked: list[str]
    weights: np.ndarray  # of the likeness to each marked answer
    slopes: np.ndarray  # of the two coverages
    intercept: np.ndarray | float
    focus: Focus | None = None
    ladder: Ladder | None = None

    @cached_property
    def _marked(self) -> Reading:
        return self.reader.read(self.marked)

    def compare(self, reading: Reading) -> np.ndarray:
        plain = likeness(reading, self._marked, self.variances)
        return _blend(plain, self.focus.likeness(reading, self._marked)) if self.focus else plain

    def estimate(self, texts: list[str]) -> np.ndarray:
        if not texts:
            return np.empty(0)
        reading = self.reader.read(texts)
        estimates = self.compare(reading) @ self.weights + reading.promise @ self.slopes + self.intercept
        return self.ladder.height(estimates) if self.ladder else estimates


@stored("regression-grader")
@dataclass(frozen=True)
class RegressionGrader:
    regression: Regression
    quotes: list[str]
    scores: np.ndarray
    calibration: Calibration

    def grade(self, texts: list[str]) -> np.ndarray:
        return self.calibration(self.regression.estimate(texts))

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        model = self.regression
        reading = model.reader.read(texts)
        return [
            nearest_marked(-alike, self.quotes, self.scores, scale)
            + [_covers(share)] * bool(model.reader.references)
            for alike, share in zip(model.compare(reading), reading.promise[:, 0] ** 2, strict=True)
        ]


def _covers(share: float) -> Influence:
    en = f"It has {share:.0%} of the wording of the closest model answer."
    return Influence(Note("model_answer", en, f"覆盖了最接近的参考答案中 {share:.0%} 的用语。"), None)


def fit_regression(question: Question, settings: Settings) -> tuple[RegressionGrader, np.ndarray]:
    """The grader, and each marked answer's score as predicted from the others."""
    marked, scores = question.marked, question.scores
    if len(marked) > MOST_MARKED:
        raise ClsiError(
            f"a prompt has {len(marked):,} marked answers, and short-answer takes {MOST_MARKED:,}. "
            "Name the --prompt-column if these answer several questions, or keep fewer with --shots."
        )
    drawn = np.random.default_rng(settings.seed).permutation(len(question.unmarked))[:_MOST_UNMARKED]
    unmarked = [question.unmarked[row] for row in sorted(drawn)]
    reader = Reader.fit(marked + unmarked, question.references, settings.encoder)
    everyone = reader.read(marked + unmarked)
    known, view_variances = everyone.rows(slice(len(marked))), variances(everyone)
    ladder, spread = Ladder.fit(scores), everyone.promise.std(axis=0)
    climbed = ladder.climbed(scores)
    slopes = np.outer(_PROMISE / np.where(spread > 1e-6, spread, np.inf), climbed.std(axis=0))
    surprise = climbed - known.promise @ slopes
    usual = surprise.mean(axis=0)
    learner = _Learner(reader, known, likeness(known, known, view_variances), surprise - usual, ladder)
    focus, weights, _ = learner.learn(np.arange(len(marked)))
    intercept = usual + _FREE_MEAN * weights.sum(axis=0)
    regression = Regression(reader, view_variances, marked, weights, slopes, intercept, focus, ladder)
    folds = deal_folds([scores], np.arange(len(marked)), _FOLDS, settings.seed)
    held_out = ladder.height(climbed - learner.errors(folds))
    calibration = Calibration.fit(held_out, scores, regression.estimate(unmarked))
    return RegressionGrader(regression, question.quotes, scores, calibration), calibration(held_out)


class _Learner(NamedTuple):
    reader: Reader
    marked: Reading
    plain: np.ndarray  # the likeness of the marked answers, without a focus
    targets: np.ndarray  # (answers, steps)
    ladder: Ladder

    def learn(self, rows: np.ndarray) -> tuple[Focus, np.ndarray, np.ndarray]:
        """A focus from the marks of `rows`; then, on all marks, the weights and the leave-one-out errors."""
        targets = self.targets[rows] @ np.diff(self.ladder.rungs)
        rough = self.plain[np.ix_(rows, rows)] + _FREE_MEAN + _ROUGH_NOISE * np.eye(len(rows))
        signal = np.linalg.solve(rough, targets - targets.mean())  # in proportion to that fit's residuals
        focus = Focus.fit(self.marked.rows(rows), self.reader.emphases, signal)
        return focus, *solve(_blend(self.plain, focus.likeness(self.marked, self.marked)), self.targets)

    def errors(self, folds: np.ndarray) -> np.ndarray:
        """Each answer's errors where neither the focus nor the regression has seen its mark."""
        errors = np.empty_like(self.targets)
        for fold in np.unique(folds):
            errors[folds == fold] = self.learn(np.flatnonzero(folds != fold))[2][folds == fold]
        return errors


def _blend(plain: np.ndarray, focused: np.ndarray) -> np.ndarray:
    return (1 - _FOCUS) * plain + _FOCUS * focused


def solve(kernel: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the regression, and its leave-one-out errors."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dtrtri

    root = dtrtri(cholesky(kernel + _FREE_MEAN + NOISE * np.eye(len(kernel))))[0]  # of the inverse
    weights = root @ (root.T @ targets)
    return weights, (weights.T / np.einsum("ij,ij->i", root, root)).T
