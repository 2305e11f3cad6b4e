"""The characters of a language model's words, and which of them stand side by side in one."""

import weakref
from typing import Any, NamedTuple

import numpy as np

from clsi.compiled import inlined
from clsi.lm.trie import EMPTY, LABEL, SOURCE, TARGET, VALUE
from clsi.wfst.transducer import Graph, Wfst

SET_SIZE = 16  # integers of 64 bits in a set of letters. Rarer letters share their bits with commoner ones


class Alphabet(NamedTuple):
    """A letter is a character's rank in the vocabulary, commonest first. 0 stands for all that it lacks."""

    letters: np.ndarray  # by code point
    nodes: np.ndarray  # where each letter's arc from the trie's root leads, or EMPTY
    words: np.ndarray  # the word that it is by itself, or EMPTY
    before: np.ndarray  # the set of letters that come just before it in some word
    after: np.ndarray


_MADE: dict[int, Alphabet] = {}


def alphabet_of(wfst: Wfst) -> Alphabet:
    if id(wfst) not in _MADE:
        _MADE[id(wfst)] = _alphabet(wfst.graph)
        weakref.finalize(wfst, _MADE.pop, id(wfst), None)
    return _MADE[id(wfst)]


def _alphabet(graph: Graph) -> Alphabet:
    counts = np.bincount(graph.spellings, minlength=1)
    chars = np.flatnonzero(counts)
    letters = np.zeros(len(counts) + 1, np.uint32)
    letters[chars[np.argsort(-counts[chars], kind="stable")]] = np.arange(1, len(chars) + 1)
    arcs = graph.trie[graph.trie[:, SOURCE] == 0]
    nodes, words = np.full((2, len(chars) + 1), EMPTY, np.int32)
    nodes[letters[arcs[:, LABEL]]], words[letters[arcs[:, LABEL]]] = arcs[:, TARGET], arcs[:, VALUE]
    opens = np.zeros(len(graph.spellings) + 1, bool)
    opens[graph.spelling_bounds] = True
    inner = np.flatnonzero(~opens)
    left, right = letters[graph.spellings[inner - 1]], letters[graph.spellings[inner]]
    before, after = np.zeros((2, len(nodes), SET_SIZE), np.uint64)
    for sets, owners, members in ((before, right, left), (after, left, right)):
        np.bitwise_or.at(sets.ravel(), owners * SET_SIZE + integer_of(members), bit_of(members))
    return Alphabet(letters, nodes, words, before, after)


@inlined
def integer_of(letter: Any) -> Any:
    return letter >> 6 & SET_SIZE - 1


@inlined
def bit_of(letter: Any) -> Any:
    return np.uint64(1) << np.uint64(letter & 63)
