"""Proposing from the dictionary: idioms and set words, which a language model has seldom met."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clsi.feedback.spelling.alike import FAR_SOUND, Alike
from clsi.feedback.spelling.candidates import Candidates
from clsi.feedback.spelling.grams import keys_of
from clsi.feedback.spelling.lexicon import PERSON, PLACE, lexicon
from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Paths

_LEAST_FREQUENCY = {3: 1.3, 4: 0.5}  # log10, by the word's length
_BITS = np.uint64(16)


@functools.cache
def _with_a_gap(length: int, gap: int) -> tuple[np.ndarray, np.ndarray]:
    """The words of this length by their other characters, ascending, and the character that fills the gap."""
    words = lexicon()
    fit = words.keys >> _BITS * np.uint64(length - 1)
    usable = (fit > 0) & (fit <= 0xFFFF) & (words.log_frequencies > _LEAST_FREQUENCY[length])
    keys, shift = words.keys[usable & ~np.isin(words.parts, (PERSON, PLACE))], _BITS * np.uint64(gap)
    fillers = keys >> shift & np.uint64(0xFFFF)
    others = keys - (fillers << shift)
    order = np.argsort(others, kind="stable")
    return others[order], fillers[order].astype(np.uint32)


def near_words(alike: Alike, text: Normalised, paths: Paths, free: np.ndarray) -> Candidates:
    """Where one like character would turn some loose characters into a word of three or four."""
    places, meant = [np.zeros(0, int)], [np.zeros(0, np.uint32)]
    lengths = paths.steps["end"] - paths.steps["start"]
    loose = np.repeat(lengths == 1, lengths)
    limits = np.repeat(text.sentence_bounds[1:], np.diff(text.sentence_bounds))
    for length in _LEAST_FREQUENCY:
        if len(free) < length:
            continue
        starts = np.arange(len(free) - length + 1)
        possible = sliding_window_view(free, length).all(axis=1) & (starts + length <= limits[starts])
        starts = starts[possible & (sliding_window_view(loose, length).any(axis=1) | (length == 4))]
        keys = keys_of(sliding_window_view(text.chars, length)[starts])
        for gap in range(length):
            others, fillers = _with_a_gap(length, gap)
            wanted = keys & ~(np.uint64(0xFFFF) << _BITS * np.uint64(gap))
            firsts = np.searchsorted(others, wanted)
            hits = np.flatnonzero(others.take(firsts, mode="clip") == wanted)
            counts = np.searchsorted(others, wanted[hits], side="right") - firsts[hits]
            places.append(np.repeat(starts[hits] + gap, counts))
            meant.append(
                fillers[np.arange(counts.sum()) + np.repeat(firsts[hits] - bounds_of(counts)[:-1], counts)]
            )
    found = Candidates.single(alike, text, np.concatenate(places), np.concatenate(meant))
    return found.where(alike.look_up(text.chars[found.places], found.meant)[1] != FAR_SOUND)
