"""Spellings in a trie, from the last character to the first, and all the words that a text holds.

The trie's arcs sit in a flat hash table, behind a Bloom filter that rules out most misses.
"""

from typing import Any, NamedTuple

import numpy as np

from clsi.compiled import at, inlined, kernel, prefetch, wide
from clsi.lm.ngrams import UNKNOWN

SOURCE, LABEL, TARGET, VALUE = range(4)  # the columns of a slot
EMPTY = -1

_SLOTS_PER_CHARACTER = 1.4
_CHARACTERS_PER_BLOOM_WORD = 6
_USUAL_WORDS_PER_CHARACTER = 2
_AHEAD = 12  # characters whose arcs are loaded before they are read


class Lattice(NamedTuple):
    """The words that end with character c, shortest first, run from `bounds[c]` to `bounds[c + 1]`."""

    bounds: np.ndarray
    words: np.ndarray
    starts: np.ndarray


class Trie(NamedTuple):
    slots: np.ndarray  # the value of an arc is a word that starts there, or EMPTY
    bloom: np.ndarray
    homographs: np.ndarray  # the next word with the same spelling, or EMPTY

    @classmethod
    def of(cls, spellings: np.ndarray, bounds: np.ndarray) -> "Trie":
        """A word's number is its place in `bounds`. One with no characters is left out."""
        trie = cls(
            np.full((int(len(spellings) * _SLOTS_PER_CHARACTER) + 2, 4), EMPTY, np.int32),
            np.zeros(len(spellings) // _CHARACTERS_PER_BLOOM_WORD + 1, np.uint64),
            np.full(len(bounds) - 1, EMPTY, np.int32),
        )
        _add_words(*trie, spellings.astype(np.int64), bounds)
        for array in trie:
            array.flags.writeable = False  # as when mapped from a file, so that one kernel serves both
        return trie

    def lattice(self, chars: np.ndarray, bounds: np.ndarray) -> Lattice:
        """Every word that lies within one of the runs. A character that is no word is `UNKNOWN`."""
        room = _USUAL_WORDS_PER_CHARACTER * len(chars)
        for table in (self.bloom, self.homographs):  # read in order, they reach the cache far sooner
            table.max(initial=0)
        while True:
            found = Lattice(np.zeros(len(chars) + 1, np.int64), *np.empty((2, room), np.int32))
            _find_words(*self, chars.astype(np.int64), bounds, *found)
            if found.bounds[-1] <= room:
                return found
            room = int(found.bounds[-1])


@inlined
def _hash(source: int, label: int) -> Any:
    mixed = (np.uint64(source) << np.uint64(32) | np.uint64(label)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)


@inlined
def _place(hashed: Any, size: int) -> Any:
    return (hashed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


@inlined
def _bloom_bits(hashed: Any) -> Any:
    bits = np.uint64(0)
    for shift in (14, 20, 26):
        bits |= np.uint64(1) << (hashed >> np.uint64(shift) & np.uint64(63))
    return bits


@inlined
def _probe(slots: np.ndarray, hashed: Any, source: int, label: int) -> Any:
    """The slot that holds the arc or, where none does, the empty one that would."""
    slot = _place(hashed, len(slots))
    while slots[slot, SOURCE] != EMPTY and (slots[slot, SOURCE] != source or slots[slot, LABEL] != label):
        slot = slot + np.uint64(1) if wide(slot) + 1 < len(slots) else np.uint64(0)
    return slot


@inlined
def find_arc(slots: np.ndarray, bloom: np.ndarray, source: int, label: int) -> Any:
    """The slot of the arc that leaves `source` with `label`, or `EMPTY`. The root is 0."""
    hashed = _hash(source, label)
    bits = _bloom_bits(hashed)
    if bloom[_place(hashed, len(bloom))] & bits != bits:
        return EMPTY
    slot = _probe(slots, hashed, source, label)
    return EMPTY if slots[slot, SOURCE] == EMPTY else wide(slot)


@inlined
def expect_arc(slots: np.ndarray, bloom: np.ndarray, source: int, label: int) -> None:
    """Start to load what `find_arc` will read."""
    hashed = _hash(source, label)
    prefetch(bloom, _place(hashed, len(bloom)))
    prefetch(slots, _place(hashed, len(slots)))


@kernel
def _add_words(
    slots: np.ndarray, bloom: np.ndarray, homographs: np.ndarray, spellings: np.ndarray, bounds: np.ndarray
) -> None:
    nodes = 0
    for word in range(len(bounds) - 1):
        node = wide(0)
        for place in range(bounds[word + 1] - 1, bounds[word] - 1, -1):
            hashed = _hash(node, spellings[place])
            bloom[_place(hashed, len(bloom))] |= _bloom_bits(hashed)
            slot = _probe(slots, hashed, node, spellings[place])
            if slots[slot, SOURCE] == EMPTY:
                nodes += 1
                slots[slot, SOURCE], slots[slot, LABEL], slots[slot, TARGET] = node, spellings[place], nodes
            if place == bounds[word]:
                homographs[word], slots[slot, VALUE] = slots[slot, VALUE], word
            node = wide(slots[slot, TARGET])


@kernel
def _find_words(
    slots: np.ndarray,
    bloom: np.ndarray,
    homographs: np.ndarray,
    chars: np.ndarray,
    runs: np.ndarray,
    bounds: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
) -> None:
    """Words for which there is no room are only counted."""
    count, roots = 0, bounds[1:]  # the slot of each character's arc from the root, until its bound is known
    for place in range(len(chars)):
        expect_arc(slots, bloom, wide(0), at(chars, min(place + _AHEAD, len(chars) - 1)))
        roots[place] = find_arc(slots, bloom, wide(0), at(chars, place))
    for run in range(len(runs) - 1):
        for last in range(runs[run], runs[run + 1]):
            if last + 2 * _AHEAD < len(chars):
                prefetch(slots, at(roots, last + 2 * _AHEAD))
                coming = wide(slots[at(roots, last + _AHEAD), TARGET])
                expect_arc(slots, bloom, coming, at(chars, last + _AHEAD - 1))
            node, start = wide(0), last
            while node != EMPTY and start >= runs[run]:
                slot = at(roots, last) if start == last else find_arc(slots, bloom, node, at(chars, start))
                node, word = EMPTY, EMPTY
                if slot != EMPTY:
                    node, word = slots[slot, TARGET], slots[slot, VALUE]
                if word == EMPTY and start == last:
                    word = UNKNOWN
                while word != EMPTY:
                    if count < len(words):
                        words[count], starts[count] = word, start
                    count, word = count + 1, at(homographs, word)
                start -= 1
            bounds[last + 1] = count
