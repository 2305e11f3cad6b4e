"""Decoding only parts of a text again."""

from collections.abc import Callable

import numpy as np

from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.beam import STEP
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.transducer import Wfst

NEW = -1


def excerpts(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Normalised:
    """A copy of each stretch as a text of one sentence. Its offsets are places in `chars`."""
    bounds = bounds_of(ends - starts)
    sources = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
    return Normalised(chars[sources], sources, bounds, bounds, bounds, np.zeros(len(starts), bool))


def mended_paths(wfst: Wfst, written: Paths, mended: Normalised) -> Paths:
    """The Genuine paths through `mended`. A sentence that is as it was keeps its `written` one."""
    changed = np.logical_or.reduceat(mended.chars != written.corrected, mended.sentence_bounds[:-1])
    if not changed.any():
        return written
    return reusing(Decoder(wfst).decode, mended, written, np.where(changed, NEW, np.arange(len(changed))))


def reusing(
    decode: Callable[[Normalised], Paths], text: Normalised, earlier: Paths, sources: np.ndarray
) -> Paths:
    """The paths through `text`. `sources` has, for each sentence, the same one in `earlier`, or NEW."""
    bounds, fresh = text.sentence_bounds, np.flatnonzero(sources == NEW)
    new, sources = decode(excerpts(text.chars, bounds[fresh], bounds[fresh + 1])), sources.copy()
    sources[fresh] = len(earlier.scores) + np.arange(len(fresh))
    firsts = np.append(earlier.sentence_bounds[:-1], len(earlier.steps) + new.sentence_bounds)
    rows = np.concatenate([paths.steps.view(f"V{STEP.itemsize}") for paths in (earlier, new)])
    taken = excerpts(rows, firsts[sources], firsts[sources + 1])  # as bytes, which copy faster than fields
    steps, own = taken.chars.view(STEP), taken.sentence_bounds
    starts = steps["start"][own[:-1]]
    shifts = np.repeat(bounds[:-1] - starts, np.diff(own))
    steps["start"] += shifts
    steps["end"] += shifts
    starts = starts + len(earlier.corrected) * (sources >= len(earlier.scores))
    corrected = excerpts(np.append(earlier.corrected, new.corrected), starts, starts + np.diff(bounds))
    scores = np.append(earlier.scores, new.scores)[sources]
    backoffs = np.append(earlier.closing_backoffs, new.closing_backoffs)[sources]
    return Paths(steps, own, scores, backoffs, corrected.chars)
