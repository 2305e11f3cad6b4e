"""What else the writer wrote. A name or a term comes again, and a slip is often written rightly nearby."""

import numpy as np

from clsi.feedback.slips.changes import Changes
from clsi.feedback.slips.words import is_han
from clsi.feedback.spelling.evidence import Evidence
from clsi.feedback.spelling.grams import keys_of
from clsi.text.normalise import Normalised

_REACH = 2000  # characters


class Echoes:
    def __init__(self, text: Normalised) -> None:
        self.text, han = text, is_han(text.chars)
        places = np.flatnonzero(han[:-1] & han[1:])
        self.keys = np.sort(_keys(text.chars[places], text.chars[places + 1], places))

    def evidence(self, changes: Changes) -> Evidence:
        """How often the pairs that each change would break, and those that it would make, come elsewhere."""
        places, widths, meant, seconds = changes
        before, first, last, after = (
            self.text.chars.take(there, mode="clip")
            for there in (places - 1, places, places + widths - 1, places + widths)
        )
        broken = self._counts(before, first, places), self._counts(last, after, places)
        closing = np.where(seconds, seconds, meant)
        made = (
            self._counts(before, np.where(meant, meant, after), places),
            self._counts(closing, after, places),
        )
        return {"written echoes": np.maximum(np.maximum(*broken) - 1, 0), "echo gain": np.maximum(*made)}

    def _counts(self, firsts: np.ndarray, seconds: np.ndarray, places: np.ndarray) -> np.ndarray:
        bounds = self.text.text_bounds
        texts = np.searchsorted(bounds, places, side="right")
        window = (
            np.maximum(places - _REACH, bounds[texts - 1]),
            np.minimum(places + _REACH, bounds[texts] - 1),
        )
        low, high = (np.searchsorted(self.keys, _keys(firsts, seconds, end)) for end in window)
        return high - low


def _keys(firsts: np.ndarray, seconds: np.ndarray, places: np.ndarray) -> np.ndarray:
    return keys_of(np.column_stack([firsts, seconds])) << np.uint64(32) | places.astype(np.uint64)
