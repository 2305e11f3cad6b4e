"""An answer as the set of fragments that it contains. Saying a thing twice adds no fragment."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clsi.storage.records import stored

_STEM = 5  # letters: enough to tell words apart, and few enough to pass over endings and most misspellings
_REACH = 4  # words
_PAUSES = re.compile(r"(?:[\s,;:!?\"'“”‘’。、^]|\.(?!\d))+")
_WORDS = re.compile(r"[\u3400-\u9fff]|\d+(?:\.\d+)?|[^\W\d\u3400-\u9fff]+|\S")
_FEW_ANSWERS = 200  # above this many, a fragment of one answer alone is left out


def _runs(text: str, sizes: range) -> set[str]:
    return {text[start : start + size] for size in sizes for start in range(len(text) - size + 1)}


def characters(text: str) -> set[str]:
    """Single characters and their neighbouring pairs, for Chinese."""
    return _runs(text, range(1, 3))


def letters(text: str) -> set[str]:
    """Runs of two to five letters, for languages with an alphabet."""
    return _runs(_PAUSES.sub(" ", f" {text} "), range(2, 6))


def pairs(text: str) -> set[str]:
    """Stems (in Chinese, characters), and ordered pairs of those that stand near each other."""
    words = [word[:_STEM] if word.isalpha() else word for word in _WORDS.findall(_PAUSES.sub(" ", text))]
    near = (
        f"{word} {later}" for place, word in enumerate(words, 1) for later in words[place : place + _REACH]
    )
    return {*words, *near}


CUTTERS: dict[str, Callable[[str], set[str]]] = {"characters": characters, "letters": letters, "pairs": pairs}


@stored("answer-fragments")
@dataclass(frozen=True)
class Fragments:
    """The fragments of one kind in a prompt's answers, and the share of answers that has each."""

    kind: str
    vocabulary: list[str]
    shares: np.ndarray

    @classmethod
    def count(cls, kind: str, texts: list[str]) -> "Fragments":
        counts = Counter(fragment for text in texts for fragment in CUTTERS[kind](text))
        fewest = 2 if len(texts) > _FEW_ANSWERS else 1
        vocabulary = sorted(fragment for fragment, count in counts.items() if count >= fewest)
        return cls(kind, vocabulary, np.array([counts[fragment] / len(texts) for fragment in vocabulary]))

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {fragment: column for column, fragment in enumerate(self.vocabulary)}

    def presence(self, texts: list[str]) -> Any:
        """A sparse (texts, fragments) array with a one where the text has the fragment."""
        from scipy.sparse import csr_array

        known = self._columns
        rows = [
            sorted(known[found] for found in CUTTERS[self.kind](text) if found in known) for text in texts
        ]
        columns = np.fromiter((column for row in rows for column in row), np.int64)
        starts = np.cumsum([0, *map(len, rows)])
        return csr_array((np.ones(len(columns)), columns, starts), shape=(len(texts), len(known)))
