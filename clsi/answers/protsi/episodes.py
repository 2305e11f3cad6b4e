"""N-way K-shot episodes."""

from typing import NamedTuple

import numpy as np

WAYS = 4  # N, at most: the paper's questions have three or four levels
SHOTS = 3  # K


class Episode(NamedTuple):
    support: list[np.ndarray]  # the rows of each level that was drawn
    queries: np.ndarray  # one row for each of those levels (the paper's W is 1)


def draw_episode(scores: np.ndarray, rng: np.random.Generator) -> Episode:
    """A level with few examples gives what it has as support; a lone example is also its level's query."""
    levels = rng.permutation(np.unique(scores))[:WAYS]
    drawn = [rng.permutation(np.flatnonzero(scores == level))[: SHOTS + 1] for level in levels]
    support = [rows[1:] if len(rows) > 1 else rows for rows in drawn]
    return Episode(support, np.array([rows[0] for rows in drawn]))
