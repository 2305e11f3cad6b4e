"""Linear support vector regression by dual coordinate descent (Ho and Lin 2012), on features as they lie.

liblinear solves the same problem, but on two copies of them in double precision: five times the memory.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.sparse import Rows

_MOST_PASSES = 1000
_MOST_STEPS, _FEWEST_PASSES = 2_000_000, 20  # marks with next to no noise would take hundreds of passes


class Block(NamedTuple):
    """The features of some essays. The sparse ones are numbered after the dense ones."""

    dense: np.ndarray
    sparse: Rows


def solve(
    blocks: Sequence[Block],
    variances: np.ndarray,
    target: np.ndarray,
    noise: float,
    tube: float,
    tolerance: float,
    seed: int,
) -> np.ndarray:
    """The w that minimises Σ w² / variance + Σ max(|w·x + b - target| - tube, 0)² / noise + b²."""
    chance, variances = np.random.default_rng(seed), np.append(variances, 1.0)
    targets = np.split(target.astype(float), np.cumsum([len(block.dense) for block in blocks])[:-1])
    weights, duals = np.zeros(len(variances)), [np.zeros(len(own)) for own in targets]
    sizes, violations = [np.zeros(len(own)) for own in targets], []
    for _ in range(min(_MOST_PASSES, max(_MOST_STEPS // len(target), _FEWEST_PASSES))):
        violations.append(0.0)
        for at in chance.permutation(len(blocks)):
            order, (dense, (bounds, ids, values)) = chance.permutation(len(duals[at])), blocks[at]
            own = targets[at], duals[at], sizes[at]
            violations[-1] += _descend(
                dense, bounds, ids, values, *own, order, variances, noise, tube, weights
            )
        if violations[-1] <= tolerance * violations[0]:
            break
    return weights[:-1]


@kernel
def _descend(
    dense: np.ndarray,
    bounds: np.ndarray,
    ids: np.ndarray,
    values: np.ndarray,
    target: np.ndarray,
    duals: np.ndarray,
    sizes: np.ndarray,
    order: np.ndarray,
    variances: np.ndarray,
    noise: float,
    tube: float,
    weights: np.ndarray,
) -> float:
    """One pass. It returns how far the duals were from optimal, and fills in `sizes`, the curvatures."""
    violation = 0.0
    for row in order:
        own, entries = dense[row], range(bounds[row], bounds[row + 1])
        if not sizes[row]:
            sizes[row] = noise + 1
            for column in range(len(own)):
                sizes[row] += variances[column] * own[column] ** 2
            for entry in entries:
                sizes[row] += variances[ids[entry]] * values[entry] ** 2
        slope = weights[-1] + noise * duals[row] - target[row]
        for column in range(len(own)):
            slope += weights[column] * own[column]
        for entry in entries:
            slope += weights[ids[entry]] * values[entry]
        free = duals[row] - slope / sizes[row]
        step = np.sign(free) * max(abs(free) - tube / sizes[row], 0.0) - duals[row]
        if step:
            violation += abs(step) * sizes[row]
            duals[row] += step
            weights[-1] += step
            for column in range(len(own)):
                weights[column] += step * variances[column] * own[column]
            for entry in entries:
                weights[ids[entry]] += step * variances[ids[entry]] * values[entry]
    return violation
