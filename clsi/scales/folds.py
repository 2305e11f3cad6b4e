"""Dealing texts into folds."""

import numpy as np


def deal_folds(keys: list[np.ndarray], families: np.ndarray, count: int, seed: int) -> np.ndarray:
    """A fold for each text, so that each fold gets its share of every value of `keys`, the last key first.

    Texts of one family, which are copies of each other, share a fold.
    """
    _, firsts, members = np.unique(families, return_index=True, return_inverse=True)
    ranking = np.lexsort((np.random.default_rng(seed).random(len(firsts)), *(key[firsts] for key in keys)))
    return (np.argsort(ranking) % count)[members]
