"""Which suspect characters `check` marks, found without the rest of its work. Penalties rest on these."""

from collections.abc import Sequence

import numpy as np

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.spelling.alike import users_own
from clsi.feedback.spelling.confidence import weigh
from clsi.feedback.spelling.finder import SpellingFinder
from clsi.feedback.spelling.guards import survey, working_copy
from clsi.wfst.confusions import Confusions
from clsi.wfst.transducer import Wfst

_RIVALS = 2  # characters on each side of a suspect, where a better mend may lie


def wrong_characters(
    wfst: Wfst, table: Confusions | None, writers: str, texts: Sequence[str], suspects: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """For each text, whether each of the offsets in `suspects` is marked. `table` is a model's.

    It asks only the usual check, and only near the suspects. The judge of native pupils' slips and an essay's
    other errors can but add to that check's confidence, so `check` marks these at the least.
    """
    written = working_copy(texts)
    owners = np.repeat(np.arange(len(texts)), np.diff(written.text_bounds))
    keys = owners << 32 | written.offsets
    wanted = [row << 32 | own.astype(np.int64) for row, own in enumerate(suspects)]
    places = np.flatnonzero(np.isin(keys, np.concatenate(wanted)))
    marked = []
    if len(places):
        surveyed, near = survey(wfst, written), np.zeros(len(keys), bool)
        for step in range(-_RIVALS, _RIVALS + 1):
            beside = (places + step).clip(0, len(keys) - 1)
            near[beside[owners[beside] == owners[places]]] = True
        finder, surveyed = (
            SpellingFinder(wfst, users_own(table), MIN_CONFIDENCE),
            surveyed._replace(free=surveyed.free & near),
        )
        found = finder.findings(surveyed, *weigh(wfst, finder.alike, surveyed, None), writers == "native")
        marked = [one.start for one in found]
    return np.split(np.isin(np.concatenate(wanted), keys[marked]), np.cumsum(list(map(len, wanted)))[:-1])
