"""Which punctuation marks an essay uses."""

from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile
from clsi.storage.records import stored
from clsi.text.characters import ALPHANUMERIC, HAN
from clsi.text.normalise import count_within

_NAMES = "comma full_stop exclamation question enumeration quote colon semicolon ellipsis title dash bracket"
_MARKS = dict(zip(_NAMES.split(), '，。！？、"：；…《—（', strict=True))


@stored("punctuation-features")
@dataclass(frozen=True)
class Punctuation:
    name: ClassVar[str] = "punctuation"

    marks: dict[str, str] = field(default_factory=_MARKS.copy)
    endings: str = '。！？…"'
    earned: str = (
        "！？；：…、—"  # these count only where they are likely enough, so that scattering them earns nothing
    )
    most_surprisal: float = 3.0

    def measure(self, essays: Decoded) -> Profile:
        # Only a mark that touches a word counts, so that a string of marks earns nothing.
        text, word = essays.text, essays.kinds & (HAN | ALPHANUMERIC) > 0
        after, before = np.append(False, word), np.append(word, False)
        after[text.text_bounds] = before[text.text_bounds] = False
        used = np.where(after[:-1] | before[1:], text.chars, 0)
        starts = essays.paths.steps["start"][essays.tokens.values > self.most_surprisal]
        used[starts[np.isin(used[starts], list(map(ord, self.earned)))]] = ord("，")
        counts = {
            name: count_within(used == ord(mark), text.text_bounds) for name, mark in self.marks.items()
        }
        last = np.append(0, text.chars)[text.text_bounds[1:]]
        return {
            **{name: np.sqrt(count / np.maximum(essays.lengths, 1)) for name, count in counts.items()},
            "variety": np.count_nonzero(list(counts.values()), axis=0).astype(float),
            "finished": np.isin(last, list(map(ord, self.endings))).astype(float),
        }
