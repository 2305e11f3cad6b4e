"""An n-gram model as sorted arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SPECIALS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)
WORD_BITS = 21  # three word ids fit one 64-bit key
MAX_WORDS = 1 << WORD_BITS


class Ngrams(NamedTuple):
    """The n-grams of one order. A key packs word ids, the last word in the lowest bits."""

    keys: np.ndarray  # ascending
    weights: np.ndarray  # log10 probability of the last word after the others
    backoffs: np.ndarray  # log10 backoff weight; empty in the highest order


@dataclass
class NgramModel:
    words: list[str]  # `SPECIALS` first
    orders: list[Ngrams]  # unigrams first, one for each word


def last_words(keys: np.ndarray, count: int = 1) -> np.ndarray:
    return keys & ((1 << count * WORD_BITS) - 1)


def contexts(keys: np.ndarray) -> np.ndarray:
    """The keys without their last word."""
    return keys >> WORD_BITS


def locate(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The position of each key in the ascending `table`, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    positions = np.searchsorted(table, keys).clip(max=len(table) - 1)
    positions[table[positions] != keys] = -1
    return positions


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)
