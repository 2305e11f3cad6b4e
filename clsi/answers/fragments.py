"""An answer as the set of fragments that it contains. Saying a thing twice adds no fragment."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clsi.storage.records import stored

# Compiled when first used: that is slow, and scoring an essay imports this file.
_PAUSES = r"(?:[\s,;:!?\"'“”‘’。、^]|\.(?!\d))+"
_WORDS = r"[\u3400-\u9fff]|\d+(?:\.\d+)?|[^\W\d\u3400-\u9fff]+|\S"
_FEW_ANSWERS = 200  # above this many, a fragment of one answer alone is left out


@stored("runs")
@dataclass(frozen=True)
class Runs:
    """Runs of characters."""

    shortest: int
    longest: int
    spaced: bool  # whether each pause, and each end of the text, counts as one space

    def __call__(self, text: str) -> set[str]:
        text, sizes = (
            re.sub(_PAUSES, " ", f" {text} ") if self.spaced else text,
            range(self.shortest, self.longest + 1),
        )
        return {text[start : start + size] for size in sizes for start in range(len(text) - size + 1)}


@stored("pairs")
@dataclass(frozen=True)
class Pairs:
    """Stems (in Chinese, characters), and ordered pairs of those that stand near each other."""

    stem: int = 5  # letters: enough to tell words apart, and few enough to pass over endings and misspellings
    reach: int = 4  # words

    def __call__(self, text: str) -> set[str]:
        words = [
            word[: self.stem] if word.isalpha() else word
            for word in re.findall(_WORDS, re.sub(_PAUSES, " ", text))
        ]
        near = (f"{word} {later}" for n, word in enumerate(words, 1) for later in words[n : n + self.reach])
        return {*words, *near}


CHARACTERS = Runs(1, 2, spaced=False)  # for Chinese
LETTERS = Runs(2, 5, spaced=True)  # for languages with an alphabet
PAIRS = Pairs()


@stored("fragments")
@dataclass(frozen=True)
class Fragments:
    """The fragments of one kind in a prompt's answers, and the share of answers that has each."""

    cut: Runs | Pairs
    vocabulary: list[str]
    shares: np.ndarray

    @classmethod
    def count(cls, cut: Runs | Pairs, texts: list[str]) -> "Fragments":
        counts = Counter(fragment for text in texts for fragment in cut(text))
        fewest = 2 if len(texts) > _FEW_ANSWERS else 1
        vocabulary = sorted(fragment for fragment, count in counts.items() if count >= fewest)
        return cls(cut, vocabulary, np.array([counts[fragment] / len(texts) for fragment in vocabulary]))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {fragment: column for column, fragment in enumerate(self.vocabulary)}

    def presence(self, texts: list[str]) -> Any:
        """A sparse (texts, fragments) array with a one where the text has the fragment."""
        from scipy.sparse import csr_array

        known = self._columns
        rows = [sorted(known[found] for found in self.cut(text) if found in known) for text in texts]
        columns = np.fromiter((column for row in rows for column in row), np.int64)
        starts = np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns)), columns, starts), shape=(len(texts), len(known)))
