"""Whether sentences have more characters in common with their neighbours than with any others."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from clsi.compiled import kernel
from clsi.essays.features.decoded import Decoded, Profile
from clsi.essays.features.sparse import run_sums
from clsi.storage.records import stored
from clsi.text.characters import HAN


@stored("links")
@dataclass(frozen=True)
class Links:
    """A character that k sentences have links each pair of them by 1 / (k - 1). Only a flag reads this."""

    name: ClassVar[str] = "links"

    weights: tuple[float, ...] = (1.0, 0.6, 0.35, 0.2)  # of the next sentence, the one after that, ...
    clumping: float = 1.3  # how many times more the links vary because characters come in words

    def measure(self, essays: Decoded) -> Profile:
        """`closeness` is in standard deviations above that of the same sentences in a random order."""
        text = essays.text
        bounds = text.sentence_bounds
        goes_on = np.append(0, text.chars)[bounds] == ord("；")
        goes_on[np.searchsorted(bounds, text.text_bounds)] = False
        bounds = bounds[~goes_on]
        firsts = np.searchsorted(bounds, text.text_bounds)
        chars = np.where(essays.kinds & HAN > 0, text.chars, 0).astype(np.uint16)
        counts, linked = np.diff(firsts), np.zeros(len(bounds) - 1)
        near, variance = np.zeros((2, len(counts)))
        nearness = np.zeros(1)  # by a bit for each of the last few sentences
        for weight in self.weights:
            nearness = np.append(nearness, nearness + weight)
        seen = np.zeros((1 << 16, 4), np.int32)
        _link(chars, bounds, firsts, nearness, seen, linked, near, variance)

        # By chance, two sentences are linked as much as each is with all the others.
        before = np.arange(len(linked)) - np.repeat(firsts[:-1], counts)
        reach = np.cumsum([0, *self.weights])
        reached = reach.take(before, mode="clip") + reach.take(
            np.repeat(counts - 1, counts) - before, mode="clip"
        )
        pairs, others = run_sums(reached, firsts) / 2, np.maximum(counts - 2, 1)
        chance = (
            run_sums(linked * reached, firsts) - pairs * run_sums(linked, firsts) / (others + 1)
        ) / others
        spread = np.sqrt(self.clumping * variance * counts * np.dot(self.weights, self.weights))
        return {
            "closeness": (near - chance) / np.maximum(spread, 1e-3) * (counts > 3),
            "sentences": counts * 1.0,
        }


@kernel
def _link(
    chars: np.ndarray,
    sentences: np.ndarray,
    firsts: np.ndarray,
    nearness: np.ndarray,
    seen: np.ndarray,
    linked: np.ndarray,
    near: np.ndarray,
    variance: np.ndarray,
) -> None:
    """Count each character's sentences, and then add up its links. Sentences are stamped from 1."""
    counted, uses, met, recent = seen[:, 0], seen[:, 1], seen[:, 2], seen[:, 3]
    for essay in range(len(firsts) - 1):
        first, count = firsts[essay], firsts[essay + 1] - firsts[essay]
        for sentence in range(first, first + count):
            for char in chars[sentences[sentence] : sentences[sentence + 1]]:
                uses[char] = uses[char] * (counted[char] > first) + (counted[char] <= sentence)
                counted[char] = sentence + 1
        for sentence in range(first, first + count):
            for char in chars[sentences[sentence] : sentences[sentence + 1]]:
                if char and uses[char] > 1 and met[char] <= sentence:
                    gap, link = min(sentence - met[char], 31), 1 / (uses[char] - 1)
                    recent[char] = ((2 * recent[char] + 1) << gap & len(nearness) - 1) * (met[char] > first)
                    met[char] = sentence + 1
                    near[essay] += link * nearness[recent[char]]
                    linked[sentence] += 1
                    pair = uses[char] * (uses[char] - 1) / (count * (count - 1))
                    variance[essay] += link * link * pair * (1 - pair) / uses[char]
