"""Support vector regression on a weighted sum of kernels, one for each view."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.sparse import Rows
from clsi.essays.method import EssayMethod
from clsi.essays.solver import Block, solve
from clsi.essays.views import CharacterNgrams, View
from clsi.scales.products import gram
from clsi.scales.settings import Settings
from clsi.storage.records import stored
from clsi.threads import in_threads

# Samples bound the cost of what is not linear in the number of essays. The SVM itself sees them all.
_VIEW_SAMPLE, _WEIGHT_SAMPLE = 5000, 1500
_BLOCK = 2000  # essays whose features are dense in memory at a time
_WEIGHT_ROUNDS = 3  # stopping early keeps the weights near their start where there is little evidence
_EPSILON = 0.05  # the width of the SVM's tube, in standard deviations of the scores


@stored("svm")
@dataclass
class Svm:
    aspects: list[str]
    views: list[View]
    coefficients: list[np.ndarray]  # for each view, (features, traits)
    centres: np.ndarray  # (views, traits): what each view adds for an average training essay

    def contributions(self, essays: Analysis, kinds: tuple[type, ...] = (object,)) -> np.ndarray:
        """(views, essays, traits): what each view of these `kinds` adds to the mean, before calibration."""
        parts = np.zeros((len(self.views), len(essays), self.centres.shape[1]))
        for rows in _blocks(len(essays)):
            block = essays.take(rows) if len(rows) < len(essays) else essays
            for index, (view, coefficients) in enumerate(zip(self.views, self.coefficients, strict=True)):
                if not isinstance(view, kinds):
                    continue
                features = view.features(block)
                product = (
                    features.times(coefficients) if isinstance(features, Rows) else features @ coefficients
                )
                parts[index, rows] = product - self.centres[index]
        return parts


def fit_svm(
    essays: Analysis,
    rows: np.ndarray,
    scores: np.ndarray,
    method: EssayMethod,
    settings: Settings,
    jobs: int | None = 1,
) -> Svm:
    """Fit the views, their weights and the SVM on `rows` of `essays` and `scores`, and on nothing else."""
    rows = np.random.default_rng(settings.seed).permutation(rows)
    terms = method.fit_views(essays.take(rows[:_VIEW_SAMPLE]), settings)
    aspects, views = [term.aspect for term in terms], [term.view for term in terms]
    if not views:
        return Svm([], [], [], np.zeros((0, scores.shape[1])))
    spreads = scores[rows].std(0)
    targets = scores[rows] / np.where(spreads > 0, spreads, 1)
    costs = {index: np.array(term.costs) for index, term in enumerate(terms) if term.costs}
    for index, own in costs.items():  # the SVM learns what the expected costs leave unexplained
        targets += (views[index].features(essays) @ own)[rows, None]
    targets -= targets.mean(0)

    sample = _features(views, essays.take(rows[:_WEIGHT_SAMPLE]))
    kernels, sizes = zip(*map(_unit_kernel, sample), strict=True)
    starts = np.array([term.weight for term in terms])
    tuned = [_kernel_weights(list(kernels), starts, target[:_WEIGHT_SAMPLE]) for target in targets.T]
    del kernels
    # Dense features are centred, which makes the solver converge much faster.
    origins = [part.mean(0) if isinstance(part, np.ndarray) else None for part in sample]

    order = sorted(range(len(views)), key=lambda index: origins[index] is None)  # as in a `Block`
    widths = [sample[index].shape[1] for index in order]

    def block_of(places: np.ndarray) -> Block:
        return _block(_features(views, essays.take(rows[places + _WEIGHT_SAMPLE])), origins)

    blocks = [_block(sample, origins), *in_threads(block_of, _blocks(len(rows) - _WEIGHT_SAMPLE), jobs)]
    tolerance, solutions = 1e-3 if len(blocks) == 1 else 0.05, []  # many essays need few passes
    for target, (weights, noise) in zip(targets.T, tuned, strict=True):
        variances = np.repeat((weights / sizes)[order], widths)
        solutions.append(solve(blocks, variances, target, noise, _EPSILON, tolerance, settings.seed))
    solved = np.split(np.column_stack(solutions), np.cumsum(widths)[:-1])
    parts = [solved[place] for place in np.argsort(order)]
    for index, own in costs.items():
        parts[index] = np.minimum(parts[index] - own[:, None], 0)
    coefficients = [(part * spreads).astype(np.float32) for part in parts]
    centres = [np.asarray(part.mean(0)).ravel() @ own for part, own in zip(sample, coefficients, strict=True)]
    return Svm(aspects, views, coefficients, np.array(centres, float))


def prior_covariance(essays: Analysis, method: EssayMethod, settings: Settings) -> np.ndarray:
    """How the essays' marks are expected to vary together, before any is known."""
    terms = method.fit_views(essays, settings)
    features = _features([term.view for term in terms], essays)
    kernels = (term.weight * _unit_kernel(part)[0] for term, part in zip(terms, features, strict=True))
    return sum(kernels, np.zeros((len(essays), len(essays))))


def _blocks(count: int) -> list[np.ndarray]:
    return [np.arange(start, min(start + _BLOCK, count)) for start in range(0, count, _BLOCK)]


def _features(views: list[View], essays: Analysis) -> list[Any]:
    return [
        view.features(essays).to_scipy(len(view.terms.ids))
        if isinstance(view, CharacterNgrams)
        else view.features(essays)
        for view in views
    ]


def _block(parts: list[Any], origins: list[np.ndarray | None]) -> Block:
    from scipy.sparse import csr_matrix, hstack

    dense = [part - at for part, at in zip(parts, origins, strict=True) if at is not None]
    joined = np.hstack([np.zeros((parts[0].shape[0], 0)), *dense], dtype=np.float32)
    others = [part for part, at in zip(parts, origins, strict=True) if at is None]
    sparse = hstack([csr_matrix(joined.shape), *others], "csr", np.float32)
    return Block(joined, Rows(sparse.indptr, sparse.indices, sparse.data))


def _unit_kernel(features: Any) -> tuple[np.ndarray, float]:
    """The centred kernel with a mean of 1 on its diagonal, and what it was divided by."""
    if isinstance(features, np.ndarray):
        centred = (features - features.mean(0)).astype(np.float32)
        kernel = centred @ centred.T
    else:
        kernel = gram(features).astype(np.float32)
        kernel -= kernel.mean(0)
        kernel -= kernel.mean(1, keepdims=True)
    size = float(kernel.trace()) / len(kernel)
    size = size if size > 1e-6 else np.inf
    kernel /= size
    return kernel, size


def _kernel_weights(
    kernels: list[np.ndarray], weights: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, float]:
    """The kernels' weights and the noise variance, by the marginal likelihood of a Gaussian process.

    With C the covariance and a = C⁻¹y, the likelihood is flat where aᵀKa = tr(C⁻¹K) for every kernel K.
    Each round multiplies a weight by the ratio of the two.
    """
    from scipy.linalg.blas import saxpy
    from scipy.linalg.lapack import spotrf, spotri

    count, target = len(target), (target - target.mean()).astype(np.float32)
    noise = 0.6
    for _ in range(_WEIGHT_ROUNDS):
        covariance = np.zeros((count, count), np.float32)
        for weight, kernel in zip(weights, kernels, strict=True):
            saxpy(kernel.ravel(), covariance.ravel(), a=weight)
        covariance[np.diag_indices(count)] += noise
        lower = spotri(spotrf(covariance.T, overwrite_a=True)[0], overwrite_c=True)[0].T
        diagonal = lower.diagonal()
        dual = lower @ target + target @ lower - diagonal * target
        traces = [2 * np.vdot(lower, kernel) - diagonal @ kernel.diagonal() for kernel in kernels]
        fits = [dual @ kernel @ dual for kernel in kernels]
        weights = (weights * np.array(fits) / np.maximum(traces, 1e-6)).clip(1e-3, 5)
        noise = max(noise * float(dual @ dual) / float(diagonal.sum() - 1 / noise), 0.02)
    return weights, noise
