"""What learners write and how they slip: counts from corrected sentences."""

import numpy as np

from clsi.feedback.spelling.grams import Grams, Runs, keys_of
from clsi.text.characters import code_points

# By kind, by length, by count: the strings that have that count, end to end.
Counts = dict[str, dict[str, dict[str, str]]]

_SMOOTHING = (20.0, 6.0)  # how many observations the shorter history is worth, for pairs and for triples
_ALPHABET = 5000


def _grams(groups: dict[str, dict[str, str]]) -> Grams:
    keys, values = [], []
    for length, by_count in groups.items():
        keys.append(keys_of(code_points("".join(by_count.values())).reshape(-1, int(length))))
        sizes = [len(grams) // int(length) for grams in by_count.values()]
        values.append(np.repeat(list(map(int, by_count)), sizes))
    return Grams.of(np.concatenate(keys), np.concatenate(values))


class Usage:
    def __init__(self, counts: Counts) -> None:
        self.grams = _grams(counts["grams"])
        # By the written character, the meant one, and then up to two neighbours on that side.
        self.slips_before, self.slips_after = _grams(counts["slips_before"]), _grams(counts["slips_after"])
        self.total = sum(int(count) * len(chars) for count, chars in counts["grams"]["1"].items())

    def counts(self, windows: np.ndarray) -> Runs:
        """The count of each run of up to three columns."""
        return self.grams.runs(windows, 3)

    def log_probability(self, counts: Runs, column: int) -> np.ndarray:
        """Of the character in `column`, under a character trigram model with Dirichlet smoothing."""
        probability = (counts[column, column + 1] + 1) / (self.total + _ALPHABET)
        for history, weight in enumerate(_SMOOTHING, 1):
            start = column - history
            probability = (counts[start, column + 1] + weight * probability) / (
                counts[start, column] + weight
            )
        return np.log10(probability)
