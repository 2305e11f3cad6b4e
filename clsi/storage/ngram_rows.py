"""How a file lays out n-grams: a row of arcs for each history, with no weight rounded.

A row is sorted by label, a word's id scrambled so that labels spread evenly. A long row has gaps, which let
each arc sit close to where its label says it should be. A gap repeats the label before it.

The migration from format 2 lays its rows out here too, so a new layout must leave it a copy of this one.
"""

from itertools import pairwise

import numpy as np

SCRAMBLER = 0x9E3779B1  # odd, so that no two words share a label
HISTORY = [("backoff", "<f4"), ("row", "<u4")]  # its row ends where that of the next history starts

_WORD_BITS = 21
_WORD = (1 << _WORD_BITS) - 1
_ARCS_PER_GAP = 5
_BLOCK = 1 << 16  # bigrams laid out at a time


def label_bits(word_count: int) -> int:
    return 16 if word_count <= 1 << 16 else 32


def row_types(word_count: int) -> dict[str, np.dtype]:
    """A bigram is both an arc in its first word's row and the history of a row of trigrams."""
    arc = [("label", f"<u{label_bits(word_count) // 8}"), ("weight", "<f4")]
    return {"histories": np.dtype(HISTORY), "bigrams": np.dtype(arc + HISTORY), "trigrams": np.dtype(arc)}


def pack(
    backoffs: np.ndarray, bigrams: tuple[np.ndarray, ...], trigrams: tuple[np.ndarray, ...]
) -> dict[str, np.ndarray]:
    """The arrays of `row_types`, as bytes. Each ends in a spare entry, which closes the last row.

    `backoffs` are the words'. The n-grams come as ascending keys of 21 bits a word, weights and, for bigrams,
    backoffs. Every trigram's history is among the bigrams.
    """
    types = row_types(len(backoffs))
    histories = np.zeros(len(backoffs) + 1, types["histories"])
    histories["backoff"][:-1] = backoffs
    sizes = np.diff(np.searchsorted(bigrams[0], np.arange(len(histories)) << _WORD_BITS))
    histories["row"] = _row_starts(sizes)
    pairs = np.zeros(histories["row"][-1] + 1, types["bigrams"])
    triples, filled = [], 0
    for first, last in pairwise(np.union1d(bigrams[0][::_BLOCK] >> _WORD_BITS, [0, len(backoffs)]).tolist()):
        keys, weights, own_backoffs = _starting_with(first, last, bigrams, 2)
        block = pairs[histories["row"][first] : histories["row"][last]]
        rows = (keys >> _WORD_BITS) - first
        slots = _fill(block, histories["row"][first : last + 1], rows, keys & _WORD, weights)
        block["backoff"][slots] = own_backoffs

        longer, weights = _starting_with(first, last, trigrams[:2], 3)
        rows = slots[np.searchsorted(keys, longer >> _WORD_BITS)]
        starts = filled + _row_starts(np.bincount(rows, minlength=len(block)))
        triples.append(np.zeros(starts[-1] - filled, types["trigrams"]))
        _fill(triples[-1], starts, rows, longer & _WORD, weights)
        block["row"], filled = starts[:-1], starts[-1]
    pairs["row"][-1] = filled
    triples.append(np.zeros(1, types["trigrams"]))
    return {
        "histories": histories.view(np.uint8),
        "bigrams": pairs.view(np.uint8),
        "trigrams": np.concatenate([block.view(np.uint8) for block in triples]),
    }


def _starting_with(first: int, last: int, ngrams: tuple[np.ndarray, ...], order: int) -> list[np.ndarray]:
    """The n-grams whose first word is in `range(first, last)`."""
    shift = _WORD_BITS * (order - 1)
    start, end = np.searchsorted(ngrams[0], [(first << shift) - 1, (last << shift) - 1], side="right")
    return [column[start:end] for column in ngrams]


def _row_starts(sizes: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(sizes + np.maximum(sizes // _ARCS_PER_GAP - 1, 0)))


def _fill(
    arcs: np.ndarray, starts: np.ndarray, rows: np.ndarray, words: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Put each word in its row of `arcs`, and return the slots. `starts[0]` stands for the first slot."""
    bits = 8 * arcs.dtype["label"].itemsize
    keys = rows << bits | words * SCRAMBLER & (1 << bits) - 1
    ranking = np.argsort(keys)
    rows, labels, ranks = rows[ranking], keys[ranking] & (1 << bits) - 1, np.arange(len(keys))
    starts = starts.astype(np.int64) - starts[0]
    gaps = np.append(0, np.cumsum(np.diff(starts) - np.bincount(rows, minlength=len(starts) - 1)))
    # The gaps before an arc can only grow along a row. Where arcs crowd, they give way to both sides.
    wanted = starts[rows] + (labels * np.diff(starts)[rows] >> bits) - ranks
    wanted = wanted.clip(gaps[rows], gaps[rows + 1])
    skipped = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) // 2
    placed = ranks + np.where(np.diff(rows, prepend=-1) > 0, gaps[rows], skipped)
    arcs["label"] = np.repeat(labels, np.diff(placed, append=len(arcs)))
    arcs["weight"][placed] = weights[ranking]
    slots = np.empty_like(placed)
    slots[ranking] = placed
    return slots
