"""How rare, long and varied an essay's words are."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile, histograms, mean, spread
from clsi.lm.ngrams import UNKNOWN
from clsi.storage.records import stored


@stored("vocabulary-features")
@dataclass(frozen=True)
class Vocabulary:
    name: ClassVar[str] = "vocabulary"

    rarity_limits: tuple[float, ...] = (3.3, 3.8, 4.3, 4.8, 5.3)  # -log10 of a word's own probability
    idiom_length: int = 4

    def measure(self, essays: Decoded) -> Profile:
        words, distinct, unigrams = essays.words, essays.distinct_words, essays.unigrams
        sizes = (essays.paths.steps["end"] - essays.paths.steps["start"])[essays.han]
        counts, types = np.maximum(np.diff(words.bounds), 1), np.maximum(np.diff(distinct.bounds), 1)
        bands = histograms(-unigrams[distinct.ids], self.rarity_limits, distinct)
        return {
            "rarity": mean(-unigrams[words.ids], words.bounds),
            "rarity_spread": spread(unigrams[words.ids], words.bounds),
            "distinct_rarity": mean(-unigrams[distinct.ids], distinct.bounds),
            **{f"rarity_band_{n}": count / types for n, count in enumerate(bands)},
            **{f"rarer_than_band_{n}": np.log1p(bands[n + 1 :].sum(0)) for n in range(1, len(bands) - 1)},
            "one_character": mean(sizes == 1, words.bounds),
            "two_characters": mean(sizes == 2, words.bounds),
            "idiom_share": np.sqrt(mean(sizes >= self.idiom_length, words.bounds)),
            "idioms": np.log1p(words.sums(sizes >= self.idiom_length)),
            "variety": types / counts,
            "root_variety": types / np.sqrt(counts),
            "unknown": np.sqrt(mean(essays.tokens.ids == UNKNOWN, essays.tokens.bounds)),
            "character_variety": essays.distinct_characters / np.sqrt(essays.lengths + 1),
        }
