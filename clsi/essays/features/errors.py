"""How often a learner's essay would be corrected, by type: estimates far cheaper than `check`'s suggestions.

training/errors/ makes the weights.
"""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.decoded import Decoded, Profile
from clsi.essays.features.shingles import shingle
from clsi.essays.features.sparse import frozen
from clsi.storage.records import stored

WEIGHTS = Path(__file__).parent / "data"
TYPES = ("missing", "redundant", "word", "order")
FACETS = ("word", "part", "class", "gain", "rarity")  # a very common word is a class of its own


@stored("word-contexts")
@dataclass(frozen=True)
class Contexts:
    """Hashes of what stands round each word. Each template joins three facets of words nearby."""

    templates: np.ndarray  # (templates, 3, 2): a facet and an offset. Facet -1 is a constant
    parts: np.ndarray  # of speech, by a word's hash
    common: np.ndarray  # the very common words' hashes, each in the slot that it names
    gain_limits: tuple[float, ...] = (-0.9, -0.5, -0.2, 0.3, 1.0, 2.0)  # log10, over the word alone
    rarity_limits: tuple[float, ...] = (3.0, 4.0, 5.0)

    def hashes(self, essays: Decoded) -> np.ndarray:
        """(templates, words)."""
        steps, tokens, reach = essays.paths.steps, essays.tokens, int(np.abs(self.templates[..., 1]).max())
        words, rarities = (
            hash_words(essays.text.chars, steps["start"], steps["end"]),
            -essays.unigrams[tokens.ids],
        )
        parts = self.parts[words % len(self.parts)]
        sizes = np.minimum(steps["end"] - steps["start"], 3)
        # Blanks between the essays keep each from seeing its neighbours in the batch.
        places = np.arange(len(words)) + reach * (tokens.owners() + 1)
        facets = np.zeros((len(FACETS) + 1, len(words) + reach * len(tokens.bounds)), np.uint32)
        facets[:-1, places] = (
            words,
            parts,
            np.where(self.common[words % len(self.common)] == words, words, parts),
            1 + _bands(rarities - tokens.values, self.gain_limits),
            sizes + 4 * _bands(rarities, self.rarity_limits),
        )
        hashes = np.empty((len(self.templates), len(words)), np.uint32)
        _hash_templates(facets, tokens.bounds, reach, frozen(self.templates, np.int64), hashes)
        return hashes


@stored("error-rates")
@dataclass(frozen=True)
class ErrorRates:
    """Linear models over `contexts`. Each table of weights is a power of two long, and holds bytes."""

    name: ClassVar[str] = "errors"

    contexts: Contexts
    amiss: np.ndarray  # towards the log-odds that a word is corrected
    types: np.ndarray  # (slots, `TYPES`): towards the type of that correction
    habits: np.ndarray  # towards the essay's whole rate, for each context that it uses at all
    steps: np.ndarray  # what a unit is worth in each of the three tables
    bias: float  # of the log-odds
    habit_templates: int  # `types` and `habits` read only the first so many
    doubt: float = 0.04  # a word counts for as much as its chance exceeds this

    def measure(self, essays: Decoded) -> Profile:
        bounds, hashes = essays.tokens.bounds, self.contexts.hashes(essays)
        few, sums = hashes[: self.habit_templates], np.zeros(hashes.shape[1], np.int32)
        _add_up(hashes, frozen(self.amiss, np.int8), sums)
        chances = 0.5 + 0.5 * np.tanh((0.5 * (self.bias + self.steps[0] * sums)).astype(np.float32))
        suspects = np.flatnonzero(chances > self.doubt)
        slots = few.take(suspects, 1) & np.uint32(len(self.types) - 1)
        odds = np.exp(self.steps[1] * self.types.take(slots, 0).sum(0, dtype=np.int16))
        shares = odds.T * ((chances[suspects] - self.doubt) / odds.sum(1))
        owners, counts = essays.tokens.owners()[suspects], np.maximum(np.diff(bounds), 1)
        overall = np.zeros(len(counts))
        _weigh_habits(
            few, bounds, frozen(self.habits, np.int8), np.zeros(len(self.habits), np.int32), overall
        )
        rates = {
            name: np.sqrt(np.bincount(owners, share, len(counts)) / counts)
            for name, share in zip(TYPES, shares, strict=True)
        }
        return rates | {"overall": self.steps[2] * overall}


@functools.cache
def shipped_rates() -> ErrorRates:
    with np.load(WEIGHTS / "errors.npz") as file:
        fields = {name: array if array.ndim else array.item() for name, array in file.items()}
    return ErrorRates(Contexts(*map(fields.pop, ("templates", "parts", "common"))), **fields)


def hash_words(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    words = np.empty(len(starts), np.uint32)
    _hash_words(frozen(chars, np.uint32), frozen(starts, np.int64), frozen(ends, np.int64), words)
    return words


def _bands(values: np.ndarray, limits: tuple[float, ...]) -> np.ndarray:
    return np.add.reduce([values >= limit for limit in limits], dtype=np.uint8)


@kernel
def _hash_words(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, words: np.ndarray) -> None:
    for word in range(len(words)):
        words[word] = shingle(chars, starts[word], ends[word] - starts[word]) >> np.uint64(32)


@kernel
def _hash_templates(
    facets: np.ndarray, bounds: np.ndarray, reach: int, templates: np.ndarray, hashes: np.ndarray
) -> None:
    for essay in range(len(bounds) - 1):
        at = bounds[essay] + reach * (essay + 1)
        for number in range(len(templates)):
            own, found = templates[number], hashes[number, bounds[essay] : bounds[essay + 1]]
            first = facets[own[0, 0], at + own[0, 1] :]
            second = facets[own[1, 0], at + own[1, 1] :]
            third = facets[own[2, 0], at + own[2, 1] :]
            for word in range(len(found)):
                mixed = np.uint32(first[word] * 0x9E3779B1 + second[word] * 0x85EBCA6B)
                mixed = np.uint32(mixed + third[word] * 0xC2B2AE35 + number * 0x27D4EB2F)
                mixed = np.uint32((mixed ^ mixed >> 15) * 0x2C1B3C6D)
                found[word] = mixed ^ mixed >> 16


@kernel
def _add_up(hashes: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    for number in range(len(hashes)):
        for word in range(len(sums)):
            sums[word] += weights[hashes[number, word] & (len(weights) - 1)]


@kernel
def _weigh_habits(
    hashes: np.ndarray, bounds: np.ndarray, weights: np.ndarray, seen: np.ndarray, overall: np.ndarray
) -> None:
    """The sum of the weights of each essay's distinct contexts, over the root of their number."""
    for essay in range(len(overall)):
        total = count = 0
        for number in range(len(hashes)):
            for hashed in hashes[number, bounds[essay] : bounds[essay + 1]]:
                slot = hashed & (len(weights) - 1)
                new = seen[slot] <= essay
                total, count, seen[slot] = total + new * weights[slot], count + new, essay + 1
        overall[essay] = total / np.sqrt(max(count, 1))
