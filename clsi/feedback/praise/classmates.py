"""What an essay shares with its neighbours in a stream, in linear time and bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from clsi.text.batches import batches
from clsi.text.characters import HAN, code_points, kinds_of
from clsi.text.normalise import bounds_of

T = TypeVar("T")

RUN = 6  # Chinese characters in a row, whatever the punctuation between them
REACH = 500_000  # characters, at least, on each side of an essay: some 700 essays
_MIX = np.uint64(0x9E3779B97F4A7C15)


class _Block(NamedTuple):
    bounds: np.ndarray  # of its texts
    places: np.ndarray  # of its Chinese characters
    starts: np.ndarray  # of its runs, among those
    hashes: np.ndarray  # of its runs
    owners: np.ndarray  # likewise: the number of the text


def with_shared(items: Iterable[T], text: Callable[[T], str]) -> Iterator[tuple[T, np.ndarray]]:
    """Each item, and for each place of its text whether that is in a run that another text has too."""
    before = current = _block([])
    waiting: list[T] = []
    for coming in chain(batches(items, REACH, lambda item: len(text(item)) + 50), [[]]):
        after = _block(list(map(text, coming)))
        if waiting:
            shared = _shared(before, current, after)
            masks = (shared[start:end] for start, end in pairwise(current.bounds.tolist()))
            yield from zip(waiting, masks, strict=True)
        before, current, waiting = current, after, coming


def _block(texts: list[str]) -> _Block:
    chars, bounds = code_points("".join(texts)), bounds_of(list(map(len, texts)))
    places = np.flatnonzero((kinds_of(chars) & HAN) > 0)
    han, count = chars[places].astype(np.uint64), max(len(places) - RUN + 1, 0)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(np.searchsorted(places, bounds)))
    hashes = np.zeros(count, np.uint64)
    for step in range(RUN):
        hashes += han[step : step + count]
        hashes *= _MIX
    starts = np.flatnonzero(owners[:count] == owners[RUN - 1 :])
    return _Block(bounds, places, starts, hashes[starts], owners[starts])


def _shared(before: _Block, block: _Block, after: _Block) -> np.ndarray:
    """Sorting brings equal runs together. A run's number takes the place of its hash's lowest bits."""
    keys = np.concatenate([block.hashes, before.hashes, after.hashes])
    number = np.uint64((1 << len(keys).bit_length()) - 1)
    keys &= ~number
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    repeats = np.flatnonzero((keys[1:] ^ keys[:-1]) <= number)
    earlier, later = ((keys[repeats + step] & number).astype(np.int64) for step in (0, 1))
    owners = np.append(block.owners, -1)  # the last stands for any text of another block
    differ = owners.take(earlier, mode="clip") != owners.take(later, mode="clip")
    groups = np.cumsum(np.diff(repeats, prepend=-2) > 1)
    common = np.bincount(groups, differ)[groups] > 0
    runs = np.concatenate([earlier[common], later[common]])
    starts = block.starts[runs[runs < len(block.starts)]]
    covered = np.zeros(len(block.places), bool)
    for step in range(RUN):
        covered[starts + step] = True
    shared = np.zeros(block.bounds[-1], bool)
    shared[block.places] = covered
    return shared
