"""Decoded essays, and the statistics that every group of features takes of them."""

import functools
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from clsi.essays.features.sparse import Rows, run_sums, tally
from clsi.text.characters import kinds_of
from clsi.text.normalise import Normalised, merged
from clsi.text.sentences import clause_ends
from clsi.wfst.decoder import Paths

Profile = dict[str, np.ndarray]  # by measure, a value for each essay


@dataclass(frozen=True)
class Decoded:
    text: Normalised  # as it is scored
    written: np.ndarray  # its characters before any correction
    paths: Paths
    tokens: Rows  # each essay's words and their surprisal
    han: np.ndarray  # which of those words are Chinese
    unigrams: np.ndarray

    @functools.cached_property
    def kinds(self) -> np.ndarray:
        return kinds_of(self.text.chars)

    @functools.cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.text.text_bounds)

    @functools.cached_property
    def words(self) -> Rows:
        return self.tokens.where(self.han)

    @functools.cached_property
    def distinct_words(self) -> Rows:
        return tally(self.words, len(self.unigrams))

    @functools.cached_property
    def distinct_characters(self) -> np.ndarray:
        chars = self.text.chars.clip(max=0xFFFF).astype(np.int32)
        return np.diff(tally(Rows(self.text.text_bounds, chars, np.ones(len(chars), "f4")), 0x10000).bounds)

    @functools.cached_property
    def clause_bounds(self) -> np.ndarray:
        return merged(self.text.text_bounds, clause_ends(self.text.chars, self.kinds, self.text.text_bounds))


class FeatureGroup(Protocol):
    """Measures that a teacher can name together. A model stores the group, with its constants."""

    name: ClassVar[str]

    def measure(self, essays: Decoded) -> Profile: ...


def log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, 1))


def mean(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return run_sums(values, bounds) / np.maximum(np.diff(bounds), 1)


def spread(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(mean(np.square(values, dtype=float), bounds) - mean(values, bounds) ** 2, 0))


def largest(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    return np.maximum.reduceat(np.append(values, 0), bounds[:-1]) * (np.diff(bounds) > 0)


def histograms(values: np.ndarray, limits: tuple[float, ...], rows: Rows) -> np.ndarray:
    """As (bands, essays): how many of each essay's values fall below, between and above `limits`."""
    bands, count = sum((values >= limit).view(np.int8) for limit in limits), len(limits) + 1
    counts = np.bincount(rows.owners() * count + bands, minlength=(len(rows.bounds) - 1) * count)
    return counts.reshape(-1, count).T
