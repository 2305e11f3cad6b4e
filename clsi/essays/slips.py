"""A character that the decoder corrects costs points only if `check` marks it too.

The decoder is quick and is stored with the model, but it takes names and traditional forms for slips. The
checker knows better, and can only acquit: however it changes, no stored model's penalty grows.
"""

from dataclasses import replace

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.norms import Norms
from clsi.wfst.decoder import Decoder

SLIPS = "signs.wrong_characters"  # the measure that counts them


def confirmed(essays: Analysis, norms: Norms, decoder: Decoder, writers: str) -> Analysis:
    """`essays` without the slips that `check` does not mark, wherever slips would cost anything."""
    rows = np.flatnonzero(norms.kept_shares(essays).get("wrong_characters", 1) < 1)
    if not len(rows):
        return essays
    from clsi.feedback.spelling.marked import wrong_characters

    slips, kept = essays.slips, np.ones(len(essays.slips.ids), bool)
    parts = [slice(*slips.bounds[row : row + 2]) for row in rows]
    texts, suspects = essays.texts[rows].tolist(), [slips.ids[part] for part in parts]
    for part, marked in zip(
        parts, wrong_characters(decoder.wfst, decoder.confusions, writers, texts, suspects), strict=True
    ):
        kept[part] = marked
    slips = slips.where(kept)
    return replace(essays, slips=slips, profile=essays.profile | {SLIPS: np.diff(slips.bounds).astype(float)})
