"""Passages: the stretches of a text that a neural network reads at once."""

from itertools import pairwise

import numpy as np

from clsi.text.normalise import Normalised

LONGEST_PASSAGE = 126  # characters


def passage_bounds(text: Normalised) -> np.ndarray:
    """Runs of whole sentences of one text, as long as fit. A longer sentence is cut into equal parts."""
    bounds, openings = [0], set(text.text_bounds.tolist())
    for start, end in pairwise(text.sentence_bounds.tolist()):
        if start > bounds[-1] and (start in openings or end - bounds[-1] > LONGEST_PASSAGE):
            bounds.append(start)
        parts = -((start - end) // LONGEST_PASSAGE)
        bounds += [start + (end - start) * part // parts for part in range(1, parts)]
    return np.unique([*bounds, len(text.chars)])
