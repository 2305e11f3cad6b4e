"""How likely an essay's words are in their contexts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.essays.features.decoded import Decoded, Profile, histograms, mean, spread
from clsi.storage.records import stored
from clsi.text.normalise import count_within


@stored("fluency-features")
@dataclass(frozen=True)
class Fluency:
    name: ClassVar[str] = "fluency"

    gain_limits: tuple[float, ...] = (-1, -0.5, 0, 0.5, 1, 2)  # log10 of what context adds to a word's chance

    def measure(self, essays: Decoded) -> Profile:
        text, paths, tokens = essays.text, essays.paths, essays.tokens
        bounds, orders, lengths = tokens.bounds, paths.steps["order"], np.maximum(essays.lengths, 1)
        gains = -tokens.values - essays.unigrams[tokens.ids]
        bands = histograms(gains, self.gain_limits, tokens)
        return {
            "surprisal": mean(tokens.values, bounds),
            "surprisal_spread": spread(tokens.values, bounds),
            "surprisal_per_character": tokens.sums(tokens.values) / lengths,
            "gain": mean(gains, bounds),
            "gain_spread": spread(gains, bounds),
            **{f"gain_band_{n}": counts / np.maximum(np.diff(bounds), 1) for n, counts in enumerate(bands)},
            "unigram_share": mean(orders == 1, bounds),
            "trigram_share": mean(orders == 3, bounds),
            "backoff": mean(paths.steps["backoff"], bounds),
            "corrections": np.sqrt(count_within(paths.corrected != text.chars, text.text_bounds) / lengths),
            "trigrams": np.log1p(tokens.sums(orders == 3)),
            "collocations": np.log1p(bands[-2] + bands[-1]),
            "set_phrases": np.log1p(bands[-1]),
        }
