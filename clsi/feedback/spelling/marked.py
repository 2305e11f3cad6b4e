"""The wrong characters that `check` marks, found without the rest of its work. Penalties rest on these."""

from collections.abc import Sequence

import numpy as np

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.slips.finder import SlipFinder
from clsi.feedback.spelling.alike import users_own
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.feedback.text_batch import TextBatch
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst


def wrong_characters(
    wfst: Wfst, table: Confusions | None, writers: str, texts: Sequence[str]
) -> list[list[int]]:
    """Their offsets in each text, checked alone at the default confidence. `table` is a model's."""
    written, offsets = working_copy(texts), [list[int]() for _ in texts]
    if len(written.chars):
        finder = (SlipFinder if writers == "native" else SpellingFinder)(
            wfst, users_own(table), MIN_CONFIDENCE
        )
        for finding in finder.find(TextBatch(survey(wfst, written), list(texts), None)):
            if finding.type != "character":
                continue
            row = np.searchsorted(written.text_bounds, finding.start, "right") - 1
            offsets[row].append(int(written.offsets[finding.start]))
    return list(map(sorted, offsets))
