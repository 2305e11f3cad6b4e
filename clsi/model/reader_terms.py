"""A second reader's ratings as features: what they say of an essay beyond the scorer's own score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.storage.records import stored

FEWEST_RATED = 30
_FOLDS = 10
_PENALTY = 5.0  # of the ridge regression, in squared points of a rating
_SURE = 2.0  # standard errors, by which the squared error must fall
_REACH = 0.5  # of the marks' standard deviation: the most that ratings can move a score


@stored("reader-terms")
@dataclass(frozen=True)
class ReaderTerms:
    reader: str  # the name of the language model
    question: str  # as it was asked, so that a later release asks the same
    expected: np.ndarray  # (2, ratings): each rating's intercept and slope on the main raw score
    weights: np.ndarray  # (ratings, score columns)
    reach: np.ndarray  # for each score column

    def shifts(self, ratings: np.ndarray, main: np.ndarray) -> np.ndarray:
        """(essays, score columns), from the ratings and the main raw scores."""
        return ((ratings - _line(main) @ self.expected) @ self.weights).clip(-self.reach, self.reach)


class RatingsTrial(NamedTuple):
    terms: ReaderTerms
    shifts: np.ndarray  # each from terms that were fitted without its essay
    without: float  # the root mean squared error of the main score
    with_ratings: float
    is_gain: bool


def try_ratings(
    reader: str,
    question: str,
    ratings: np.ndarray,
    raw: np.ndarray,
    human: np.ndarray,
    pleads: Sequence[bool] = (),
) -> RatingsTrial:
    """`raw` is from the scorer's own cross-validation. An essay that `pleads` gains nothing."""

    def fit(rows: np.ndarray) -> ReaderTerms:
        line = _line(raw[rows, 0])
        expected = np.linalg.lstsq(line, ratings[rows])[0]
        beyond = ratings[rows] - line @ expected
        gram = beyond.T @ beyond + _PENALTY * np.eye(ratings.shape[1])
        weights = np.linalg.solve(gram, beyond.T @ np.nan_to_num(human - raw)[rows])
        return ReaderTerms(reader, question, expected, weights, _REACH * np.nanstd(human[rows], axis=0))

    shifts, folds = np.zeros_like(raw), np.argsort(np.argsort(human[:, 0], kind="stable")) % _FOLDS
    for fold in range(_FOLDS):
        shifts[folds == fold] = fit(folds != fold).shifts(ratings[folds == fold], raw[folds == fold, 0])
    doubted = np.flatnonzero(pleads)
    shifts[doubted] = shifts[doubted].clip(max=0)
    before, after = ((human - scores)[:, 0] ** 2 for scores in (raw, raw + shifts))
    gains = before - after
    is_gain = gains.mean() > max(_SURE * gains.std(ddof=1) / np.sqrt(len(gains)), 0.01 * before.mean())
    return RatingsTrial(fit(folds >= 0), shifts, before.mean() ** 0.5, after.mean() ** 0.5, bool(is_gain))


def _line(main: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones_like(main), main])
