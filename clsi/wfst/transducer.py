"""The WFST: a state for each history, forward arcs for words, and one backoff arc a state."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from clsi.compiled import inlined, kernel
from clsi.lm.ngrams import END, START
from clsi.storage.records import stored
from clsi.wfst.arcs import EMPTY, TARGET, VALUE, find_arc

EPSILON = 0  # the state with no history; the state after the single word w is w + 1
INITIAL = START + 1
BACKOFF_TARGET, BACKOFF_WEIGHT = range(2)  # the columns of a state


class Graph(NamedTuple):
    """The arrays that the kernels read. Weights are log10, as float32 bits where they sit among int32."""

    states: np.ndarray
    unigrams: np.ndarray  # the weights of the arcs that leave epsilon, by word
    arcs: np.ndarray  # all other forward arcs: see arcs.py
    arc_bloom: np.ndarray
    trie: np.ndarray  # spellings from last character to first; a value is a word that starts there, or EMPTY
    trie_bloom: np.ndarray
    homographs: np.ndarray  # the next word with the same normalised spelling, or EMPTY
    spellings: np.ndarray  # normalised, end to end
    spelling_bounds: np.ndarray


@stored("wfst")
@dataclass
class Wfst:
    arrays: dict[str, np.ndarray]  # the fields of `Graph`
    vocabulary: np.ndarray  # the words in UTF-8, one a line
    ngram_counts: list[int]
    source: str

    def __repr__(self) -> str:
        return f"Wfst({self.source!r})"

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """It is large and never changes, so the clones of a scorer share it."""
        return self

    @functools.cached_property
    def graph(self) -> Graph:
        # Read-only whether built or mapped, so that Numba compiles each kernel once.
        for array in self.arrays.values():
            array.flags.writeable = False
        return Graph(**self.arrays)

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
        return {
            "source": self.source,
            "order": len(self.ngram_counts),
            "ngrams": self.ngram_counts,
            "states": len(self.graph.states),
        }


@inlined
def advance(graph: Graph, state: int, word: int) -> tuple[int, float, float, int]:
    """Read `word`, backing off only where its forward arc is missing, as KenLM does.

    Returns the next state, the forward arc's weight, the sum of the backoff weights, and the n-gram's order.
    """
    backoff = 0.0
    while state != EPSILON:
        slot = find_arc(graph.arcs, graph.arc_bloom, state, word)
        if slot != EMPTY:
            weight = np.int32(graph.arcs[slot, VALUE]).view(np.float32)
            return graph.arcs[slot, TARGET], float(weight), backoff, 2 if state <= len(graph.unigrams) else 3
        backoff += float(np.int32(graph.states[state, BACKOFF_WEIGHT]).view(np.float32))
        state = graph.states[state, BACKOFF_TARGET]
    return word + 1, float(graph.unigrams[word]), backoff, 1


@kernel
def _walk(graph: Graph, tokens: np.ndarray, weights: np.ndarray) -> None:
    state = INITIAL
    for index in range(len(tokens)):
        if tokens[index] == START:
            state = INITIAL
        else:
            state, weight, backoff, _ = advance(graph, state, tokens[index])
            weights[index] = weight + backoff
