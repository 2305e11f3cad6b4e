"""Signs of tampering. The flags read these measures, and the SVM never does."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile
from clsi.storage.records import stored
from clsi.text.normalise import count_within


@stored("signs")
@dataclass(frozen=True)
class Signs:
    name: ClassVar[str] = "signs"

    pauses: str = "，。！？；：…、—"
    plain_pauses: str = "，。"
    surprising: float = 2.5  # -log10; any other pause that is this unlikely stands oddly
    habit: float = 0.25  # of the pauses: up to this, the one mark that most often stands oddly is let pass

    def measure(self, essays: Decoded) -> Profile:
        text, starts = essays.text, essays.paths.steps["start"]
        pause, plain = (
            np.isin(text.chars[starts], list(map(ord, marks))) for marks in (self.pauses, self.plain_pauses)
        )
        odd = pause & ~plain & (essays.tokens.values > self.surprising)
        marks, owners = text.chars[starts[odd]], np.searchsorted(text.text_bounds, starts[odd], "right") - 1
        counts = [
            np.bincount(owners[marks == ord(mark)], minlength=len(essays.lengths)) for mark in self.pauses
        ]
        pauses = essays.tokens.sums(pause)
        return {
            "wrong_characters": count_within(
                essays.paths.corrected != essays.written, text.text_bounds
            ).astype(float),
            "pauses": pauses,
            "odd_pauses": sum(counts) - np.minimum(np.max(counts, 0), self.habit * pauses),
        }
