"""What the tagger knows by number: characters, words, and the fixes that it can name."""

import functools
from dataclasses import dataclass

import numpy as np

from clsi.text.normalise import Normalised, split
from clsi.wfst.decoder import Paths

# Slips among these are spelling, which another finder judges.
_HOMOPHONES = (
    "的地得",
    "在再",
    "做作坐座",
    "他她它",
    "那哪",
    "像象",
    "只支枝",
    "须需",
    "份分",
    "已以",
    "到道",
)


@dataclass(frozen=True)
class TaggerVocabulary:
    """Item 0 of each list stands for all that the list lacks."""

    characters: list[str]
    words: list[str]
    parts: list[str]  # each word's part of speech, as the first letter of jieba's tag
    fixes: list[str]

    @functools.cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @functools.cached_property
    def fix_ids(self) -> dict[str, int]:
        return {fix: index for index, fix in enumerate(self.fixes)}

    @functools.cached_property
    def _character_ids(self) -> np.ndarray:
        codes = [ord(char) for char in self.characters[1:]]
        ids = np.zeros(max(codes) + 2, np.int32)
        ids[codes] = np.arange(1, len(self.characters))
        return ids

    def character_ids(self, chars: np.ndarray) -> np.ndarray:
        return self._character_ids.take(chars, mode="clip")

    def part(self, word: str) -> str:
        return self.parts[self.word_ids.get(word, 0)]

    def inputs(self, text: Normalised, paths: Paths) -> np.ndarray:
        """For each character: its number, its word's number, and its shape.

        A shape's three bits say whether the character opens its word, closes it, and opens its sentence.
        """
        bounds = word_bounds(paths)
        words = np.array([self.word_ids.get(word, 0) for word in split(text.chars, bounds)], np.int32)
        shapes = np.zeros(len(text.chars), np.int32)
        shapes[bounds[:-1]] += 1
        shapes[bounds[1:] - 1] += 2
        shapes[text.sentence_bounds[:-1]] += 4
        return np.column_stack([self.character_ids(text.chars), np.repeat(words, np.diff(bounds)), shapes])


def word_bounds(paths: Paths) -> np.ndarray:
    return np.append(0, paths.steps["end"])


def is_spelling(written: str, meant: str) -> bool:
    return len(written) == len(meant) and all(
        a == b or any(a in group and b in group for group in _HOMOPHONES)
        for a, b in zip(written, meant, strict=True)
    )
