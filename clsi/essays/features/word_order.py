"""How much an essay's word order matters: the measure behind the disfluency flag and penalty.

Each pair of neighbouring Chinese words is weighed against the same second word after other words from
nearby. In shuffled text the two weigh the same on average, whatever the words and the language model.
"""

from dataclasses import dataclass

import numpy as np

from clsi.compiled import at, kernel, wide
from clsi.essays.features.decoded import Decoded
from clsi.storage.records import stored
from clsi.wfst.transducer import Graph, advance, expect

_AHEAD = 4  # words whose arcs are loaded before they are read


@stored("word-order")
@dataclass(frozen=True)
class WordOrder:
    decoys: tuple[int, ...] = (3, 4, 6)  # how far back the other words stand
    largest_gain: float = 2.0  # log10; one set phrase must not make up for a paragraph of nonsense

    def gains(self, graph: Graph, essays: Decoded) -> tuple[np.ndarray, np.ndarray]:
        """For each essay, the mean gain (log10) of its real pairs over the decoys, and their number."""
        han, words = essays.han, essays.words
        adjacent = np.zeros(len(han), bool)
        adjacent[1:] = han[:-1]
        adjacent[essays.paths.sentence_bounds[:-1]] = False
        gains = np.zeros(len(words.ids))
        _weigh_pairs(graph, words.bounds, words.ids, adjacent[han], self.decoys, self.largest_gain, gains)
        pairs = words.sums(adjacent[han])
        return words.sums(gains) / np.maximum(pairs, 1), pairs


@kernel
def _weigh_pairs(
    graph: Graph,
    bounds: np.ndarray,
    words: np.ndarray,
    adjacent: np.ndarray,
    decoys: tuple[int, ...],
    most: float,
    gains: np.ndarray,
) -> None:
    for essay in range(len(bounds) - 1):
        first, count = bounds[essay], bounds[essay + 1] - bounds[essay]
        for place in range(1, count):
            if place + _AHEAD < count and adjacent[first + place + _AHEAD]:
                coming = first + place + _AHEAD
                for distance in (1, *decoys):
                    expect(graph, at(words, max(coming - distance, first)) + 1, wide(at(words, coming)))
            if adjacent[first + place]:
                word = wide(words[first + place])
                _, weight, backoff, _ = advance(graph, words[first + place - 1] + 1, word)
                for distance in decoys:
                    decoy = place - distance if place >= distance else (place - distance) % count
                    _, other, other_backoff, _ = advance(graph, at(words, first + decoy) + 1, word)
                    gain = weight + backoff - other - other_backoff
                    gains[first + place] += min(max(gain, -most), most) / len(decoys)
