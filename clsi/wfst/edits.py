"""What the WFST makes of an edit of any length: an insertion, a deletion, a swap or a substitution."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.text.characters import as_text, code_points
from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.transducer import Wfst

_WORDS_AROUND = 3  # on each side: two are a trigram's reach, and the third may be cut anew


class Gains(NamedTuple):
    """How much each edit adds to the best path through the words around it."""

    score: np.ndarray  # log10 probability
    lift: np.ndarray  # the part of that which the context gives, beyond the words' own frequencies
    words: np.ndarray
    backoffs: np.ndarray  # orders of n-gram given up


def weigh_edits(
    wfst: Wfst, text: Normalised, paths: Paths, starts: np.ndarray, ends: np.ndarray, fixes: Sequence[str]
) -> Gains:
    """Edit i puts `fixes[i]` for `text.chars[starts[i]:ends[i]]`, in the sentence that holds `starts[i]`."""
    steps = paths.steps
    first = np.searchsorted(steps["end"], starts, side="right")
    last = np.searchsorted(steps["start"], ends) - 1
    sentences = np.searchsorted(paths.sentence_bounds, first, side="right")
    openings = steps["start"][np.maximum(first - _WORDS_AROUND, paths.sentence_bounds[sentences - 1])]
    closings = steps["end"][np.minimum(last + _WORDS_AROUND, paths.sentence_bounds[sentences] - 1)]
    string = as_text(text.chars)
    places = zip(openings.tolist(), starts.tolist(), ends.tolist(), closings.tolist(), fixes, strict=True)
    phrases = [
        phrase
        for opening, start, end, closing, fix in places
        for phrase in (string[opening:closing], string[opening:start] + fix + string[end:closing] or "。")
    ]
    return Gains(*(column[1::2] - column[::2] for column in _measure(wfst, phrases)))


def _measure(wfst: Wfst, phrases: list[str]) -> tuple[np.ndarray, ...]:
    chars, bounds = code_points("".join(phrases)), bounds_of([len(phrase) for phrase in phrases])
    text = Normalised(chars, np.arange(len(chars)), bounds, bounds, bounds, np.zeros(len(phrases), bool))
    paths = Decoder(wfst).decode(text)
    words = np.diff(paths.sentence_bounds)
    unigrams, orders = (
        np.add.reduceat(column, paths.sentence_bounds[:-1], dtype=float)
        for column in (wfst.graph.unigrams[paths.steps["word"]], paths.steps["order"])
    )
    return paths.scores, paths.scores - unigrams, words, 3 * words - orders
