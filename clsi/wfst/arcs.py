"""The arcs of a trie in a flat hash table, so that following one costs a single cache miss."""

from typing import Any

import numpy as np

from clsi.compiled import inlined, kernel

SOURCE, LABEL, TARGET, VALUE = range(4)  # the columns of a slot
EMPTY = -1

_SLOTS_PER_ARC = 1.4
_ARCS_PER_BLOOM_WORD = 6


def empty_table(arc_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Slots, and their Bloom filter, small enough to stay in cache, that rules out most misses."""
    slots = np.full((int(arc_count * _SLOTS_PER_ARC) + 2, 4), EMPTY, np.int32)
    return slots, np.zeros(arc_count // _ARCS_PER_BLOOM_WORD + 1, np.uint64)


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


@kernel
def add_arcs(
    slots: np.ndarray,
    bloom: np.ndarray,
    sources: np.ndarray,
    labels: np.ndarray,
    targets: np.ndarray,
    values: np.ndarray,
) -> None:
    for arc in range(len(sources)):
        hashed = _hash(sources[arc], labels[arc])
        bloom[_place(hashed, len(bloom))] |= _bloom_bits(hashed)
        slot = np.int64(_place(hashed, len(slots)))
        while slots[slot, SOURCE] != EMPTY:
            slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
        slots[slot, SOURCE], slots[slot, LABEL] = sources[arc], labels[arc]
        slots[slot, TARGET], slots[slot, VALUE] = targets[arc], values[arc]


@inlined
def may_have_arc(bloom: np.ndarray, source: int, label: int) -> bool:
    hashed = _hash(source, label)
    bits = _bloom_bits(hashed)
    return bloom[_place(hashed, len(bloom))] & bits == bits


@inlined
def find_arc(slots: np.ndarray, bloom: np.ndarray, source: int, label: int) -> Any:
    """The slot of the arc that leaves `source` with `label`, or `EMPTY`."""
    if not may_have_arc(bloom, source, label):
        return EMPTY
    slot = np.int64(_place(_hash(source, label), len(slots)))
    while slots[slot, SOURCE] != EMPTY:
        if slots[slot, SOURCE] == source and slots[slot, LABEL] == label:
            return slot
        slot = slot + 1 if slot + 1 < len(slots) else np.int64(0)
    return EMPTY
