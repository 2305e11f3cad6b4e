"""How far an essay's sentences keep to one theme, and how soon its words come round again."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.decoded import Decoded, Profile, mean
from clsi.essays.features.sparse import Rows, tally
from clsi.storage.records import stored


@stored("cohesion-features")
@dataclass(frozen=True)
class Cohesion:
    name: ClassVar[str] = "cohesion"

    rarities: tuple[float, float] = (2.5, 5.0)  # -log10; a word weighs nothing at the first, most at the last
    nearby: int = 8  # content words

    def measure(self, essays: Decoded) -> Profile:
        text, width = essays.text, len(essays.unigrams)
        weights = (-essays.unigrams[essays.tokens.ids]).clip(*self.rarities) - self.rarities[0]
        content = essays.han & (weights > 0)
        words = essays.tokens._replace(values=weights).where(content)
        bounds = np.searchsorted(essays.paths.steps["start"][content], text.sentence_bounds)
        sentences = tally(words._replace(bounds=bounds), width)
        echoes = np.zeros(len(words.ids), bool)
        _mark_echoes(words.bounds, words.ids, self.nearby, echoes)
        return {
            "theme": np.sqrt(
                _likeness(sentences, np.searchsorted(text.sentence_bounds, text.text_bounds), width)
            ),
            "echoes": np.sqrt(mean(echoes, words.bounds)),
        }


def _likeness(sentences: Rows, bounds: np.ndarray, width: int) -> np.ndarray:
    """The mean cosine of two of an essay's sentences, from the length of the sum of their unit vectors."""
    sizes = np.repeat(np.sqrt(sentences.sums(sentences.values**2)), np.diff(sentences.bounds))
    units = Rows(sentences.bounds[bounds], sentences.ids, (sentences.values / sizes).astype(np.float32))
    totals, counts = tally(units, width), np.diff(bounds)
    products = totals.sums(totals.values**2) - units.sums(units.values**2)
    return products.clip(0) / np.maximum(counts * (counts - 1), 1)


@kernel
def _mark_echoes(bounds: np.ndarray, ids: np.ndarray, nearby: int, echoes: np.ndarray) -> None:
    for essay in range(len(bounds) - 1):
        for place in range(bounds[essay], bounds[essay + 1]):
            for earlier in range(max(place - nearby, bounds[essay]), place):
                echoes[place] |= ids[earlier] == ids[place]
