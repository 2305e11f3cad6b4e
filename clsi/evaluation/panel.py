"""Comparing raters who marked different essays, on prompts of different difficulty."""

from typing import NamedTuple

import numpy as np

_SMALL_PROMPT = 10  # essays: such prompts count as one, or their own levels would explain every mark
_PRIOR_ESSAYS = 20  # how far a prompt's spread is drawn to the common one
_WEAKEST = 0.1  # a machine that correlates less says nothing of how strong the essays are
_BY_CHANCE = 2.0  # standard errors


class Contrast(NamedTuple):
    """Each rater against a mean of the others. NaN for one who shares no prompt with any."""

    weights: np.ndarray  # each rater's in the mean of their own circle
    circles: np.ndarray
    variances: np.ndarray  # of each difference, for values of variance 1

    def __call__(self, effects: np.ndarray) -> np.ndarray:
        means = np.bincount(self.circles, self.weights * effects)[self.circles]
        return (effects - means) / _rest(self.weights)


class Panel:
    """Who marked which essay, on which prompt: least squares for value = prompt + rater."""

    def __init__(self, raters: np.ndarray, prompts: np.ndarray) -> None:
        from scipy.sparse.csgraph import connected_components

        merged = np.where(np.bincount(prompts)[prompts] < _SMALL_PROMPT, -1, prompts)
        self.raters, self.prompts = raters, np.unique(merged, return_inverse=True)[1]
        self.sizes, self._prompt_sizes = np.bincount(raters), np.bincount(self.prompts)
        cells = np.zeros((len(self.sizes), len(self._prompt_sizes)))
        np.add.at(cells, (raters, self.prompts), 1)
        shared = cells / self._prompt_sizes @ cells.T
        self.circles = connected_components(shared > 0)[1]  # raters who are linked by prompts
        alike = self.circles[:, None] == self.circles  # fixes each circle's level, which no contrast feels
        self._inverse = np.linalg.inv(np.diag(self.sizes) - shared + alike)

    def means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.raters, values) / self.sizes

    def _centred(self, values: np.ndarray) -> np.ndarray:
        return values - (np.bincount(self.prompts, values) / self._prompt_sizes)[self.prompts]

    def effects(self, values: np.ndarray) -> np.ndarray:
        return self._inverse @ np.bincount(self.raters, self._centred(values))

    def residuals(self, values: np.ndarray) -> np.ndarray:
        return self._centred(values - self.effects(values)[self.raters])

    def spreads(self, values: np.ndarray) -> np.ndarray:
        """For each essay, the standard deviation on its prompt: questions may be out of different totals."""
        squares = self.residuals(values) ** 2
        totals = np.bincount(self.prompts, squares) + _PRIOR_ESSAYS * squares.mean()
        return np.sqrt(totals / (self._prompt_sizes + _PRIOR_ESSAYS))[self.prompts]

    def contrast(self, effects: np.ndarray, limit: float) -> Contrast:
        """Against the raters within `limit` of the median, so that one who is far off moves nobody else."""
        weights = np.zeros(len(self.sizes))
        for circle in range(self.circles.max() + 1):
            own = np.flatnonzero(self.circles == circle)
            usual = own[np.abs(effects[own] - np.median(effects[own])) <= limit]
            usual = usual if len(usual) > max(1, len(own) / 2) else own
            weights[usual] = self.sizes[usual] / self.sizes[usual].sum()
        pulls = self._inverse @ weights
        variances = (
            self._inverse.diagonal() - 2 * pulls + np.bincount(self.circles, weights * pulls)[self.circles]
        )
        return Contrast(weights, self.circles, variances / _rest(weights) ** 2)


def _rest(weights: np.ndarray) -> np.ndarray:
    return np.where(weights < 1 - 1e-9, 1 - weights, np.nan)


class Yardstick(NamedTuple):
    """How many marks a difference in the machine's scores is worth.

    Between essays dealt at random it is worth `slope`. But an imperfect machine sees only part of a real
    difference between two sets of essays, which may be worth up to `slope + doubt`: the inverse regression.
    """

    correlation: float
    slope: float
    doubt: float

    @classmethod
    def fit(cls, human: np.ndarray, machine: np.ndarray) -> "Yardstick":
        """From residuals."""
        hh, mm, hm = human @ human, machine @ machine, human @ machine
        correlation = float(hm / np.sqrt(hh * mm)) if mm > 1e-9 else 0.0
        return (
            cls(correlation, hm / mm, hh / hm - hm / mm)
            if correlation >= _WEAKEST
            else cls(correlation, 0, 0)
        )

    @property
    def is_usable(self) -> bool:
        return self.correlation >= _WEAKEST


class Bounded(NamedTuple):
    """A difference, with and without the most that the essays could explain."""

    plain: np.ndarray
    plain_error: np.ndarray
    allowed: np.ndarray
    allowed_error: np.ndarray

    @property
    def least(self) -> np.ndarray:
        """The value between the two that is nearest to zero."""
        return np.clip(0, np.minimum(self.plain, self.allowed), np.maximum(self.plain, self.allowed))

    def interval(self, errors: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
        reach, allowed_reach = errors * self.plain_error, errors * self.allowed_error
        low = np.minimum(self.plain - reach, self.allowed - allowed_reach)
        return low, np.maximum(self.plain + reach, self.allowed + allowed_reach)


def allow(
    plain: np.ndarray, error: np.ndarray, most: np.ndarray, noise: np.ndarray, real: np.ndarray
) -> Bounded:
    """The essays explain `most` more, give or take `noise`, if their difference is wholly `real`."""
    return Bounded(plain, error, plain - real * most, np.sqrt(error**2 + real * noise**2))


def real_share(difference: np.ndarray, error: np.ndarray) -> np.ndarray:
    """How much of a difference is not chance: none within two standard errors, all of a large one."""
    return 1 - 1 / np.maximum((difference / np.maximum(error, 1e-12) / _BY_CHANCE) ** 2, 1)


def beyond_essays(plain: np.ndarray, error: np.ndarray, most: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Whether a difference is clearly more than the essays could explain, even if they wholly did.

    That the machine sees no clear difference in the essays is not enough: a weak one seldom would.
    """
    return (plain - most) * np.sign(plain) > _BY_CHANCE * np.hypot(error, noise)
