"""Which characters stand side by side in some word: a quick way to rule out most substitutions."""

from typing import Any, NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel

_PLANE = 0xFFFF  # characters that agree in these bits are not told apart
_CELLS = 1 << 15  # of 64 bits
_SPREAD = 0x9E3779B1


class Neighbours(NamedTuple):
    """It may let through what is in no word, and never holds back what is in one."""

    pairs: np.ndarray  # a bit for each pair's hash
    alone: np.ndarray  # by character, its unigram weight as a word, or -inf

    @classmethod
    def of(cls, spellings: np.ndarray, bounds: np.ndarray, unigrams: np.ndarray) -> "Neighbours":
        neighbours = cls(np.zeros(_CELLS, np.int64), np.full(_PLANE + 1, -np.inf, np.float32))
        _note_words(*neighbours, spellings, bounds, unigrams)
        return neighbours


@inlined
def _bit(first: Any, second: Any) -> Any:
    return (first * _SPREAD + second) & (64 * _CELLS - 1)


@kernel
def _note_words(
    pairs: np.ndarray, alone: np.ndarray, spellings: np.ndarray, bounds: np.ndarray, unigrams: np.ndarray
) -> None:
    for word in range(len(unigrams)):
        if bounds[word + 1] - bounds[word] == 1:
            char = spellings[bounds[word]] & _PLANE
            alone[char] = max(alone[char], unigrams[word])
        for place in range(bounds[word] + 1, bounds[word + 1]):
            bit = _bit(np.int64(spellings[place - 1]), np.int64(spellings[place]))
            pairs[bit >> 6] |= 1 << (bit & 63)


@inlined
def side_by_side(neighbours: Neighbours, first: int, second: int) -> bool:
    bit = _bit(first, second)
    return at(neighbours.pairs, bit >> 6) >> (bit & 63) & 1 == 1


@inlined
def weight_alone(neighbours: Neighbours, char: int) -> float:
    return at(neighbours.alone, char & _PLANE)
