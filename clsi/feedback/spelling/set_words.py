"""Proposing from the dictionary: idioms and set words, which a language model has seldom met."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clsi.feedback.spelling.alike import FAR_SOUND, Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.grams import keys_of
from clsi.feedback.spelling.lexicon import SET_WORDS, lexicon
from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Paths


def near_words(alike: Alike, text: Normalised, paths: Paths, free: np.ndarray) -> Candidates:
    """Where one like character would turn some loose characters into a word of three or four."""
    found = Candidates.single(alike, text, *completions(text, paths, free, tuple(SET_WORDS)))
    return found.where(alike.look_up(text.chars[found.places], found.meant)[1] != FAR_SOUND)


def completions(
    text: Normalised, paths: Paths, free: np.ndarray, sizes: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Places, and a character for each that makes a set word there, of one of these `sizes`."""
    places, meant = [np.zeros(0, int)], [np.zeros(0, np.uint32)]
    lengths = paths.steps["end"] - paths.steps["start"]
    loose = np.repeat(lengths == 1, lengths)
    limits = np.repeat(text.sentence_bounds[1:], np.diff(text.sentence_bounds))
    words = lexicon()
    for length in sizes:
        if len(free) < length:
            continue
        starts = np.arange(len(free) - length + 1)
        possible = (_counts(free, length) == length) & (starts + length <= limits[starts])
        starts = starts[possible & ((_counts(loose, length) > 0) | (length == 4))]
        keys = keys_of(sliding_window_view(text.chars, length))[starts]
        for gap in range(length):
            numbers = words.gapped.by_key(keys & ~(np.uint64(0xFFFF) << np.uint64(16 * gap)))
            hits = np.flatnonzero(numbers)
            firsts = words.filler_bounds[numbers[hits] - 1]
            counts = words.filler_bounds[numbers[hits]] - firsts
            places.append(np.repeat(starts[hits] + gap, counts))
            meant.append(
                words.fillers[np.arange(counts.sum()) + np.repeat(firsts - bounds_of(counts)[:-1], counts)]
            )
    return np.concatenate(places), np.concatenate(meant)


def _counts(mask: np.ndarray, length: int) -> np.ndarray:
    """How many places are true in each run of this length."""
    totals = bounds_of(mask)
    return totals[length:] - totals[:-length]
