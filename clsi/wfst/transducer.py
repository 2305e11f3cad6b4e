"""The WFST: a state for each history, forward arcs for words, and one backoff arc a state."""

import functools
import sys
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from clsi.compiled import at, inlined, kernel, prefetch, wide
from clsi.lm.ngrams import END, START
from clsi.lm.trie import EMPTY, Trie
from clsi.storage.ngram_rows import SCRAMBLER, label_bits, row_types
from clsi.storage.records import stored
from clsi.wfst.alphabet import Alphabet

# The state after the single word w is w + 1. After a bigram, its slot + 1 is added in the upper half.
EPSILON = 0  # the state with no history
INITIAL = START + 1
_HALF = 32
_LOWER = (1 << _HALF) - 1
_WORTH_MOVING = 200_000  # characters


class Graph(NamedTuple):
    """The arrays that the kernels read. Weights are log10."""

    unigrams: np.ndarray  # the weights of the arcs that leave epsilon, by word
    histories: np.ndarray  # by word: its backoff weight, and its row of `bigrams`
    bigrams: np.ndarray  # an arc, and the backoff weight and row of `trigrams` of the state that it leads to
    trigrams: np.ndarray
    label_bits: int
    trie: np.ndarray  # this and the next two are a `Trie` of the normalised spellings
    trie_bloom: np.ndarray
    homographs: np.ndarray
    spellings: np.ndarray  # normalised, end to end
    spelling_bounds: np.ndarray


@stored("wfst")
@dataclass
class Wfst:
    arrays: dict[str, np.ndarray]  # those of `Graph`, with its records as bytes
    vocabulary: np.ndarray  # the words in UTF-8, one a line
    ngram_counts: list[int]
    source: str
    _decoded = 0

    def __repr__(self) -> str:
        return f"Wfst({self.source!r})"

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """It is large and never changes, so the clones of a scorer share it."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """A child process makes the cached views again, from the arrays that it shares."""
        return Wfst, (self.arrays, self.vocabulary, self.ngram_counts, self.source)

    @functools.cached_property
    def graph(self) -> Graph:
        # Read-only whether built or mapped, so that Numba compiles each kernel once.
        for array in self.arrays.values():
            array.flags.writeable = False
        word_count = len(self.arrays["unigrams"])
        rows = {name: self.arrays[name].view(dtype) for name, dtype in row_types(word_count).items()}
        return Graph(**self.arrays | rows, label_bits=label_bits(word_count))

    @property
    def trie(self) -> Trie:
        return Trie(self.graph.trie, self.graph.trie_bloom, self.graph.homographs)

    @functools.cached_property
    def alphabet(self) -> Alphabet:
        graph = self.graph
        return Alphabet.of(graph.spellings, graph.spelling_bounds, graph.unigrams, graph.trie)

    def warm_up(self, characters: int) -> None:
        """Count characters that are about to be decoded. After many, the arcs move out of the mapped file.

        On Linux, NumPy puts a large array on huge pages, where the search runs a fifth faster.
        """
        before, self._decoded = self._decoded, self._decoded + characters
        if sys.platform == "linux" and before < _WORTH_MOVING <= self._decoded:
            moved = {name: self.arrays[name].copy() for name in ("bigrams", "trigrams")}
            self.graph = replace(self, arrays=self.arrays | moved).graph

    @functools.cached_property
    def words(self) -> list[str]:
        return self.vocabulary.tobytes().decode().split("\n")

    def weights(self, tokens: np.ndarray) -> np.ndarray:
        """The log10 probability of each token in a stream `<s> ... </s> <s> ...`; 0 for `<s>`."""
        weights = np.zeros(len(tokens))
        _walk(self.graph, tokens.astype(np.int32), weights)
        return weights

    def sentence_weight(self, words: list[int]) -> float:
        return float(self.weights(np.array([START, *words, END])).sum())

    def describe(self) -> dict[str, Any]:
        bigrams = self.graph.bigrams
        pairs = np.count_nonzero((bigrams["backoff"][:-1] != 0) | (np.diff(bigrams["row"]) > 0))
        return {
            "source": self.source,
            "order": len(self.ngram_counts),
            "ngrams": self.ngram_counts,
            "states": len(self.graph.histories) + int(pairs),
        }


@inlined
def last_word(state: int) -> int:
    return (state & _LOWER) - 1


@inlined
def _home(graph: Graph, histories: np.ndarray, history: int, word: int) -> tuple[int, int, int, int]:
    """The label of `word`, the slot where it should be in a history's row, and the row's start and end."""
    start, end = wide(at(histories, history).row), wide(at(histories, history + 1).row)
    label = word * SCRAMBLER & (1 << graph.label_bits) - 1
    return label, start + (label * (end - start) >> graph.label_bits), start, end


@inlined
def _find(graph: Graph, histories: np.ndarray, history: int, arcs: np.ndarray, word: int) -> int:
    """The slot of `word` in a history's row of `arcs`, or EMPTY."""
    label, slot, start, end = _home(graph, histories, history, word)
    while slot > start and at(arcs, slot - 1).label >= label:
        slot -= 1
    while slot < end and at(arcs, slot).label < label:
        slot += 1
    return slot if slot < end and at(arcs, slot).label == label else EMPTY


@inlined
def expect(graph: Graph, state: int, word: int) -> None:
    """Start to load what `advance` will read, on both sides of each home, so that cache misses overlap."""
    slot = _home(graph, graph.histories, last_word(state), word)[1]
    prefetch(graph.bigrams, slot - 2)
    prefetch(graph.bigrams, slot + 2)
    if state >> _HALF:
        slot = _home(graph, graph.bigrams, (state >> _HALF) - 1, word)[1]
        prefetch(graph.trigrams, slot - 2)
        prefetch(graph.trigrams, slot + 2)


@inlined
def advance(graph: Graph, state: int, word: int) -> tuple[int, float, float, int]:
    """Read `word`, backing off only where its forward arc is missing, as KenLM does.

    Returns the next state, the forward arc's weight, the sum of the backoff weights, and the n-gram's order.
    """
    target, weight, backoff, order = word + 1, at(graph.unigrams, word), 0.0, 1
    if state != EPSILON:
        last = last_word(state)
        slot = _find(graph, graph.histories, last, graph.bigrams, word)
        if slot == EMPTY:
            backoff += at(graph.histories, last).backoff
        else:
            bigram = at(graph.bigrams, slot)
            weight, order = bigram.weight, 2
            if (bigram.backoff != 0) | (bigram.row != at(graph.bigrams, slot + 1).row):
                target += slot + 1 << _HALF
    if state >> _HALF:
        pair = (state >> _HALF) - 1
        slot = _find(graph, graph.bigrams, pair, graph.trigrams, word)
        if slot == EMPTY:
            backoff += at(graph.bigrams, pair).backoff
        else:
            weight, backoff, order = at(graph.trigrams, slot).weight, 0.0, 3
    return target, float(weight), backoff, order


@kernel
def _walk(graph: Graph, tokens: np.ndarray, weights: np.ndarray) -> None:
    state = INITIAL
    for index in range(len(tokens)):
        if tokens[index] == START:
            state = INITIAL
        else:
            state, weight, backoff, _ = advance(graph, state, tokens[index])
            weights[index] = weight + backoff
