"""Finding idioms and other phrases of four characters. A phrase's key has sixteen bits for each."""

import functools
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from clsi.compiled import inlined, kernel
from clsi.essays.features.sparse import frozen

SIZE = 4
_COMMON = 100  # uses, in the dictionary
_BITS = 21  # of the filter, which has few enough bytes to stay in cache


@functools.cache
def dictionary_phrases(*tags: str) -> np.ndarray:
    """The ascending keys of the phrases that have one of these tags in jieba's dictionary.

    A common word and a common noun, as 产业结构, are a term and no phrase, unless they are tagged an idiom.
    """
    path = Path(str(metadata.distribution("jieba").locate_file("jieba/dict.txt")))
    fields = path.read_text("utf-8").split()
    entries = list(zip(fields[::3], fields[1::3], fields[2::3], strict=True))
    common = {word: tag for word, count, tag in entries if len(word) == 2 and int(count) >= _COMMON}
    phrases = "".join(
        word
        for word, _, tag in entries
        if len(word) == SIZE
        and tag in tags
        and (tag == "i" or word[:2] not in common or common.get(word[2:]) not in ("n", "vn"))
    )
    return np.unique(np.frombuffer(phrases.encode("utf-32-le"), np.uint32).astype("<u2").view("<u8"))


class Phrases:
    def __init__(self, keys: np.ndarray) -> None:
        self.keys, self.filter = keys, np.zeros(1 << _BITS >> 3, np.uint8)
        _fill_filter(frozen(keys, np.uint64), self.filter)

    def starts(self, chars: np.ndarray) -> np.ndarray:
        """The places where a phrase begins."""
        places, keys = np.empty(len(chars), np.int64), np.empty(len(chars), np.uint64)
        count = _sift(frozen(chars, np.uint32), self.filter, places, keys)
        places, keys = places[:count], keys[:count]
        return places[self.keys.take(np.searchsorted(self.keys, keys), mode="clip") == keys]


@inlined
def _bit(key: Any) -> Any:
    return np.int64(key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BITS))


@kernel
def _fill_filter(keys: np.ndarray, filter: np.ndarray) -> None:
    for key in keys:
        filter[_bit(key) >> 3] |= 1 << (_bit(key) & 7)


@kernel
def _sift(chars: np.ndarray, filter: np.ndarray, places: np.ndarray, keys: np.ndarray) -> int:
    count, key = 0, np.uint64(0)
    for place in range(len(chars)):
        key = key >> np.uint64(16) | np.uint64(chars[place]) << np.uint64(48)
        if filter[_bit(key) >> 3] >> (_bit(key) & 7) & 1:
            places[count], keys[count] = place + 1 - SIZE, key
            count += 1
    return count
