"""A working copy as one string with a sentence a line, so that a pattern runs over all of it at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.text.characters import as_text
from clsi.text.normalise import Normalised


class Lines(NamedTuple):
    string: str  # with a line break on each side of every sentence
    breaks: np.ndarray  # where those are

    @classmethod
    def of(cls, text: Normalised) -> "Lines":
        bounds = text.sentence_bounds
        return cls(as_text(np.insert(text.chars, bounds, ord("\n"))), bounds + np.arange(len(bounds)))

    def places(self, spans: Sequence[tuple[int, int]]) -> np.ndarray:
        """Spans of `string` as spans of `Normalised.chars`."""
        return np.array(spans, int) - np.searchsorted(self.breaks, spans)
