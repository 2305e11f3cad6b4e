"""The short-answer method: Gaussian-process regression on likeness, with coverage as its prior mean."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clsi.answers.calibration import Calibration
from clsi.answers.grading import Question, nearest_marked
from clsi.answers.likeness import Reader, Reading, likeness, variances
from clsi.errors import ClsiError
from clsi.scoring.results import Influence, Note
from clsi.scoring.scale import Scale
from clsi.scoring.settings import Settings
from clsi.storage.records import stored

MOST_MARKED = 6000  # a prompt: memory grows with the square
NOISE = 0.15  # the variance of a mark, against a likeness of 1
_MOST_UNMARKED = 3000  # more would change nothing
_PROMISE = (
    0.2  # before any mark is seen, a standard deviation of either coverage is worth this much of one in score
)
_FREE_MEAN = 10.0  # the prior variance of the mean score


@stored("answer-regression")
@dataclass(frozen=True)
class Regression:
    reader: Reader
    variances: np.ndarray
    marked: list[str]
    weights: np.ndarray  # of the likeness to each marked answer
    slopes: np.ndarray  # of the two coverages
    intercept: float

    @cached_property
    def _marked(self) -> Reading:
        return self.reader.read(self.marked)

    def compare(self, reading: Reading) -> np.ndarray:
        return likeness(reading, self._marked, self.variances)

    def estimate(self, texts: list[str]) -> np.ndarray:
        if not texts:
            return np.empty(0)
        reading = self.reader.read(texts)
        return self.compare(reading) @ self.weights + reading.promise @ self.slopes + self.intercept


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
    spread = everyone.promise.std(axis=0)
    slopes = _PROMISE * scores.std() / np.where(spread > 1e-6, spread, np.inf)
    surprise = scores - known.promise @ slopes
    weights, errors = solve(likeness(known, known, view_variances), surprise - surprise.mean())
    intercept = surprise.mean() + _FREE_MEAN * weights.sum()
    regression = Regression(reader, view_variances, marked, weights, slopes, intercept)
    calibration = Calibration.fit(scores - errors, scores, regression.estimate(unmarked))
    return RegressionGrader(regression, question.quotes, scores, calibration), calibration(scores - errors)


def solve(kernel: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights of the regression, and its leave-one-out errors."""
    inverse = np.linalg.inv(kernel + _FREE_MEAN + NOISE * np.eye(len(kernel)))
    weights = inverse @ targets
    return weights, weights / np.diag(inverse)
