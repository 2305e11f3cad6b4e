"""Essays on another topic than their classmates', under a prompt that the model never saw."""

from dataclasses import dataclass

import numpy as np

from clsi.essays.features.sparse import Rows
from clsi.storage.records import stored


@stored("stray-finder")
@dataclass(frozen=True)
class StrayFinder:
    fewest_classmates: int = 10
    fewest_words: int = 15
    most_share: float = 0.66  # of the key words that the class's median essay has
    spreads: float = 1.6  # and this far under it, where the class varies widely
    asked: float = 2.0  # how many times a word counts that is in the prompt
    rarest: float = 3e-3  # no word's chance of being in an essay is taken to be less
    alone: float = 0.9  # times those limits, where there is only the LM to say which words are usual

    def find(
        self, words: Rows, prompt_words: np.ndarray, unigrams: np.ndarray, usual: np.ndarray | None = None
    ) -> np.ndarray:
        """Whether each essay lacks the key words: those that more of the class use than others would.

        `words` are counts, and `usual` is the share of the training essays that have each word. Those essays
        show which words such writers use on any topic. They may be on this very one, so the LM also
        judges alone.
        """
        count, lengths = len(words.bounds) - 1, words.sums(words.values)
        if count < self.fewest_classmates:
            return np.zeros(count, bool)
        ids, columns, users = np.unique(words.ids, return_inverse=True, return_counts=True)
        shares, uses = (users - 1) / (count - 1), np.sqrt(words.values)
        weights = np.sqrt(shares) * np.where(np.isin(ids, prompt_words), self.asked, 1)

        def lacking(elsewhere: np.ndarray, strictness: float) -> np.ndarray:
            keys = weights * np.log(np.maximum(shares / (elsewhere + self.rarest), 1))
            found = words.sums(uses * keys[columns]) / np.sqrt(words.sums(uses).clip(1))
            middle = np.median(found)
            spread = 1.48 * np.median(np.abs(found - middle))
            return found < strictness * min(self.most_share * middle, middle - self.spreads * spread)

        chances = -np.expm1(-(10.0 ** unigrams[ids]) * lengths.mean())
        astray = lacking(chances, self.alone)
        if usual is not None:
            astray |= lacking(np.maximum(chances, usual[ids]), 1)
        return astray & (lengths >= self.fewest_words)
