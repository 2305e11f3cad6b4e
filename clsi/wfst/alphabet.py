"""The characters of a language model's words, and which of them stand side by side in one.

That rules out most substitutions without a look at the trie.
"""

from typing import Any, NamedTuple

import numpy as np

from clsi.compiled import at, inlined
from clsi.lm.trie import EMPTY, LABEL, SOURCE, TARGET, VALUE

SET_SIZE = 16  # integers of 64 bits in a set of letters. Rarer letters share their bits with commoner ones


class Alphabet(NamedTuple):
    """A letter is a character's rank in the vocabulary, commonest first. 0 stands for all that it lacks."""

    letters: np.ndarray  # by code point; the last stands for all higher ones
    nodes: np.ndarray  # where each letter's arc from the trie's root leads, or EMPTY
    words: np.ndarray  # the word that it is by itself, or EMPTY
    weights: np.ndarray  # the best unigram weight of the words that it is by itself, or -inf
    before: np.ndarray  # the set of letters that come just before it in some word
    after: np.ndarray

    @classmethod
    def of(
        cls, spellings: np.ndarray, bounds: np.ndarray, unigrams: np.ndarray, trie: np.ndarray
    ) -> "Alphabet":
        counts = np.bincount(spellings, minlength=1)
        chars = np.flatnonzero(counts)
        letters = np.zeros(len(counts) + 1, np.uint32)
        letters[chars[np.argsort(-counts[chars], kind="stable")]] = np.arange(1, len(chars) + 1)
        arcs = trie[trie[:, SOURCE] == 0]
        nodes, words = np.full((2, len(chars) + 1), EMPTY, np.int32)
        nodes[letters[arcs[:, LABEL]]], words[letters[arcs[:, LABEL]]] = arcs[:, TARGET], arcs[:, VALUE]
        weights, short = np.full(len(nodes), -np.inf, np.float32), np.flatnonzero(np.diff(bounds) == 1)
        np.maximum.at(weights, letters[spellings[bounds[short]]], unigrams[short])
        opens = np.zeros(len(spellings) + 1, bool)
        opens[bounds] = True
        inner = np.flatnonzero(~opens)
        left, right = letters[spellings[inner - 1]], letters[spellings[inner]]
        before, after = np.zeros((2, len(nodes), SET_SIZE), np.uint64)
        for sets, owners, members in ((before, right, left), (after, left, right)):
            np.bitwise_or.at(sets.ravel(), owners * SET_SIZE + integer_of(members), bit_of(members))
        return cls(letters, nodes, words, weights, before, after)

    def spell(self, chars: np.ndarray) -> np.ndarray:
        """The letter of each character."""
        return self.letters.take(chars, mode="clip")


@inlined
def integer_of(letter: Any) -> Any:
    return letter >> 6 & SET_SIZE - 1


@inlined
def bit_of(letter: Any) -> Any:
    return np.uint64(1) << np.uint64(letter & 63)


@inlined
def holds(letters: np.ndarray, letter: int) -> Any:
    """1 if the set of `letters` may have `letter`, and 0 if not. A sum of these needs no branch."""
    return np.int64(at(letters, integer_of(letter)) >> np.uint64(letter & 63)) & 1
