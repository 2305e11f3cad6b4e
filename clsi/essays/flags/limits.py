"""Limits that are learned from the training essays."""

import numpy as np


def far_above(values: np.ndarray, spreads: float, least: float) -> float:
    """A limit that a few strays among `values` do not move, and that is `least` above their median."""
    middle, high = np.percentile(values, [50, 84])
    return float(middle + max(spreads * (high - middle), least))


def excess(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Of a Poisson count, in standard deviations, by Anscombe's transform."""
    return 2 * (np.sqrt(counts + 3 / 8) - np.sqrt(expected + 3 / 8))
