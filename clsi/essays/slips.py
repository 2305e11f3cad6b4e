"""A character that the decoder corrects costs points only if `check` marks it too.

The decoder is quick and is stored with the model, but it takes names and traditional forms for slips. The
checker knows better, and can only acquit: however it changes, no stored model's penalty grows.
"""

import re
from dataclasses import replace

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.norms import Norms
from clsi.wfst.decoder import Decoder

SLIPS = "signs.wrong_characters"  # the measure that counts them
_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?]*")


def confirmed(essays: Analysis, norms: Norms, decoder: Decoder, writers: str) -> Analysis:
    """`essays` without the slips that `check` does not mark, wherever slips would cost anything.

    Checking takes several times as long as scoring, so the sentences with slips are checked alone first.
    That clears most essays. The rest are checked whole, as `check` would see them.
    """
    for as_checked in (_doubted_sentences, lambda text, _: text):
        rows = np.flatnonzero(norms.kept_shares(essays).get("wrong_characters", 1) < 1)
        if not len(rows):
            break
        from clsi.feedback.spelling.marked import wrong_characters

        slips, kept = essays.slips, np.ones(len(essays.slips.ids), bool)
        parts = [slice(*slips.bounds[row : row + 2]) for row in rows]
        texts = list(map(as_checked, essays.texts[rows], (slips.ids[part] for part in parts)))
        marked = wrong_characters(decoder.wfst, decoder.confusions, writers, texts)
        for part, offsets in zip(parts, marked, strict=True):
            kept[part] = np.isin(slips.ids[part], offsets)
        slips = slips.where(kept)
        counts = {SLIPS: np.diff(slips.bounds).astype(float)}
        essays = replace(essays, slips=slips, profile=essays.profile | counts)
    return essays


def _doubted_sentences(text: str, slips: np.ndarray) -> str:
    """`text` with blanks for its other sentences."""
    offsets = slips.tolist()
    return _SENTENCE.sub(
        lambda one: one[0] if any(one.start() <= at < one.end() for at in offsets) else " " * len(one[0]),
        text,
    )
