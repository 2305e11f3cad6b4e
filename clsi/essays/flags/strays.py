"""Essays on another topic than their classmates', under a prompt that the model never saw."""

from dataclasses import dataclass

import numpy as np

from clsi.essays.features.sparse import Rows, tally
from clsi.storage.records import stored


@stored("stray-finder")
@dataclass(frozen=True)
class StrayFinder:
    fewest_classmates: int = 10
    most_classmates: int = 400  # a larger cohort is judged in parts of about this size
    nearest: int = 10
    spreads: float = 2.0  # how far under the class's median likeness a stray is, on a log scale
    most_likeness: float = 0.81  # as a share of that median, however alike the class is
    most_without_echo: float = 0.88  # the same, for an essay that lacks the prompt's words
    echoing: float = 0.8  # the share of the class that must have those words for their lack to count
    fewest_words: int = 15

    def find(self, words: Rows, prompt_words: np.ndarray, width: int) -> np.ndarray:
        """Whether each essay strays. `words` are in the LM's ids, of which there are `width`."""
        count = len(words.bounds) - 1
        if count < self.fewest_classmates:
            return np.zeros(count, bool)
        parts = np.array_split(np.arange(count), -(-count // self.most_classmates))
        return np.concatenate([self._find(words.take(rows), prompt_words, width) for rows in parts])

    def _find(self, words: Rows, prompt_words: np.ndarray, width: int) -> np.ndarray:
        distinct = tally(words, width)
        ids, columns = np.unique(distinct.ids, return_inverse=True)
        vectors = np.zeros((len(words.bounds) - 1, len(ids)), np.float32)
        vectors[distinct.owners(), columns] = np.sqrt(
            distinct.values * (np.bincount(columns)[columns] - 1)
        )  # the topic is shared
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
        cosines = vectors @ vectors.T
        np.fill_diagonal(cosines, 0)
        nearest = min(self.nearest, len(cosines) // 3)
        likeness = np.log(np.sort(cosines, axis=1)[:, -nearest:].mean(axis=1) + 1e-3)
        middle = np.median(likeness)
        spread = 1.48 * np.median(np.abs(likeness - middle))
        echoes = vectors[:, np.isin(ids, prompt_words)].sum(axis=1)
        silent = (echoes == 0) & (np.mean(echoes > 0) >= self.echoing)
        most = np.log(np.where(silent, self.most_without_echo, self.most_likeness))
        apart = likeness < middle + np.minimum(-self.spreads * spread, most)
        # An essay that takes up the prompt's words as much as its classmates do is on topic in its own way.
        answers = (echoes > 0) & (echoes >= np.median(echoes))
        return apart & ~answers & (np.diff(words.bounds) >= self.fewest_words)


def telling(words: Rows, unigrams: np.ndarray) -> Rows:
    """Each use of a word, weighing more the rarer the word is. The commonest words weigh nothing."""
    return words._replace(values=(-unigrams[words.ids] - 2.5).clip(0, 2.5) ** 2)
