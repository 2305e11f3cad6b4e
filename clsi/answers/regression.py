"""The short-answer method: Gaussian-process regression on likeness, with coverage as its prior mean."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clsi.answers.focus import Focus
from clsi.answers.grading import AnswerMethod, Question, nearest_marked
from clsi.answers.likeness import Features, Featuriser, Likeness
from clsi.answers.steps import Steps
from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.scales.calibration import CurveCalibration
from clsi.scales.folds import deal_folds
from clsi.scales.results import Influence, reason
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored

MOST_MARKED = 6000  # a prompt: memory grows with the square
NOISE = 0.15  # the variance of a mark, against a likeness of 1
_MOST_UNMARKED = 3000  # more would change nothing
_COVERAGE = 0.2  # before any mark is seen: standard deviations of score for one of either coverage
_ROUGH_NOISE = 3.0  # of a first regression, so smooth that it takes only the broad trend out of the marks
_FOLDS = 5
_FREE_MEAN = 10.0  # the prior variance of the mean score


@stored("gaussian-process")
@dataclass(frozen=True)
class GaussianProcess:
    """The weights, slopes and intercept have a last axis for the steps of the scale."""

    featuriser: Featuriser
    likeness: Likeness
    marked: list[str]
    weights: np.ndarray  # of the likeness to each marked answer
    slopes: np.ndarray  # of the two coverages
    intercept: np.ndarray
    focus: Focus
    steps: Steps

    @cached_property
    def _marked(self) -> Features:
        return self.featuriser.read(self.marked)

    def compare(self, features: Features) -> np.ndarray:
        return self.focus.blend(self.likeness(features, self._marked), features, self._marked)

    def estimate(self, texts: list[str]) -> np.ndarray:
        if not texts:
            return np.empty(0)
        features = self.featuriser.read(texts)
        estimates = self.compare(features) @ self.weights + features.coverages @ self.slopes + self.intercept
        return self.steps.height(estimates)


@stored("regression-grader")
@dataclass(frozen=True)
class RegressionGrader:
    regression: GaussianProcess
    quotes: list[str]
    scores: np.ndarray
    calibration: CurveCalibration

    def grade(self, texts: list[str]) -> np.ndarray:
        return self.calibration(self.regression.estimate(texts))

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        model = self.regression
        features = model.featuriser.read(texts)
        return [
            nearest_marked(-alike, self.quotes, self.scores, scale)
            + [Influence(reason("model_answer", share=share), None)] * bool(model.featuriser.references)
            for alike, share in zip(model.compare(features), features.coverages[:, 0] ** 2, strict=True)
        ]


def fit_regression(question: Question, settings: Settings) -> tuple[RegressionGrader, np.ndarray]:
    """The grader, and each marked answer's score as predicted from the others."""
    marked, scores = question.marked, question.scores
    if len(marked) > MOST_MARKED:
        raise ClsiError(Message("answers.too_many", count=len(marked), most=MOST_MARKED))
    drawn = np.random.default_rng(settings.seed).permutation(len(question.unmarked))[:_MOST_UNMARKED]
    unmarked = [question.unmarked[row] for row in sorted(drawn)]
    featuriser = Featuriser.fit(marked + unmarked, question.references, settings.encoder)
    everyone = featuriser.read(marked + unmarked)
    known, likeness = everyone.rows(slice(len(marked))), Likeness.fit(everyone)
    steps, spread = Steps.fit(scores), everyone.coverages.std(axis=0)
    climbed = steps.climbed(scores)
    slopes = np.outer(_COVERAGE / np.where(spread > 1e-6, spread, np.inf), climbed.std(axis=0))
    surprise = climbed - known.coverages @ slopes
    usual = surprise.mean(axis=0)
    learner = _Learner(featuriser, known, likeness(known, known), surprise - usual, steps)
    focus, weights, _ = learner.learn(np.arange(len(marked)))
    intercept = usual + _FREE_MEAN * weights.sum(axis=0)
    regression = GaussianProcess(featuriser, likeness, marked, weights, slopes, intercept, focus, steps)
    folds = deal_folds([scores], np.arange(len(marked)), _FOLDS, settings.seed)
    held_out = steps.height(climbed - learner.errors(folds))
    calibration = CurveCalibration.fit(held_out, scores, regression.estimate(unmarked))
    return RegressionGrader(regression, question.quotes, scores, calibration), calibration(held_out)


class _Learner(NamedTuple):
    featuriser: Featuriser
    marked: Features
    plain: np.ndarray  # the likeness of the marked answers, without a focus
    targets: np.ndarray  # (answers, steps)
    steps: Steps

    def learn(self, rows: np.ndarray) -> tuple[Focus, np.ndarray, np.ndarray]:
        """A focus from the marks of `rows`; then, on all marks, the weights and the leave-one-out errors."""
        targets = self.targets[rows] @ np.diff(self.steps.levels)
        rough = self.plain[np.ix_(rows, rows)] + _FREE_MEAN + _ROUGH_NOISE * np.eye(len(rows))
        signal = np.linalg.solve(rough, targets - targets.mean())  # in proportion to that fit's residuals
        focus = Focus.fit(self.marked.rows(rows), self.featuriser.emphases, signal)
        return focus, *solve(focus.blend(self.plain, self.marked, self.marked), self.targets)

    def errors(self, folds: np.ndarray) -> np.ndarray:
        """Each answer's errors where neither the focus nor the regression has seen its mark."""
        errors = np.empty_like(self.targets)
        for fold in np.unique(folds):
            errors[folds == fold] = self.learn(np.flatnonzero(folds != fold))[2][folds == fold]
        return errors


def solve(kernel: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the regression, and its leave-one-out errors."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dtrtri

    root = dtrtri(cholesky(kernel + _FREE_MEAN + NOISE * np.eye(len(kernel))))[0]  # of the inverse
    weights = root @ (root.T @ targets)
    return weights, (weights.T / np.einsum("ij,ij->i", root, root)).T


SHORT_ANSWER = AnswerMethod(fit_regression)
