"""Decoding only parts of a text again."""

import numpy as np

from clsi.text.normalise import Normalised, bounds_of
from clsi.wfst.decoder import Decoder, Paths
from clsi.wfst.transducer import Wfst


def excerpts(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> Normalised:
    """A copy of each stretch as a text of one sentence. Its offsets are places in `chars`."""
    bounds = bounds_of(ends - starts)
    sources = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
    return Normalised(chars[sources], sources, bounds, bounds, bounds, np.zeros(len(starts), bool))


def mended_paths(wfst: Wfst, written: Paths, mended: Normalised) -> Paths:
    """The Genuine paths through `mended`. A sentence that is as it was keeps its `written` one."""
    bounds = mended.sentence_bounds
    changed = np.unique(
        np.searchsorted(bounds, np.flatnonzero(mended.chars != written.corrected), "right") - 1
    )
    if not len(changed):
        return written
    parts = excerpts(mended.chars, bounds[changed], bounds[changed + 1])
    new = Decoder(wfst).decode(parts)
    new.steps["start"], new.steps["end"] = (
        parts.offsets[new.steps["start"]],
        parts.offsets[new.steps["end"] - 1] + 1,
    )
    starts, ends = written.sentence_bounds[:-1].copy(), written.sentence_bounds[1:].copy()
    starts[changed], ends[changed] = (
        len(written.steps) + own for own in (new.sentence_bounds[:-1], new.sentence_bounds[1:])
    )
    rows = np.concatenate([paths.steps.view(f"V{paths.steps.itemsize}") for paths in (written, new)])
    steps = excerpts(rows, starts, ends)  # as plain bytes, which copy faster than fields
    scores, backoffs = written.scores.copy(), written.closing_backoffs.copy()
    scores[changed], backoffs[changed] = new.scores, new.closing_backoffs
    return Paths(steps.chars.view(new.steps.dtype), steps.sentence_bounds, scores, backoffs, mended.chars)
