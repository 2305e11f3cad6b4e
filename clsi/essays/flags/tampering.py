"""Tricks on the surface: wrong characters and shuffled sentences."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.scales.results import Note, flag
from clsi.storage.records import stored

_CLEAR_ODDS = 3.0


@stored("wrong-characters")
@dataclass
class WrongCharacters(Flag):
    """The SVM reads the text as the decoder corrected it, so a slip that is found can only cost.

    The marker leaves only those that `check` marks: see `slips.confirmed`.
    """

    usual: float  # slips a character
    ruin: float = 0.06  # this many more give the lowest score
    flagged: float = 0.02
    fewest: int = 5

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        return cls(float(np.median(essays.profile["signs.wrong_characters"] / essays.lengths)))

    def _excess(self, essays: Analysis) -> np.ndarray:
        """The first slip is let pass."""
        return (essays.profile["signs.wrong_characters"] - 1) / np.maximum(essays.lengths, 1) - self.usual

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        many = (self._excess(essays) > self.flagged) & (
            essays.profile["signs.wrong_characters"] >= self.fewest
        )
        return {row: flag("wrong_characters") for row in np.flatnonzero(many).tolist()}

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        return [(offset, offset + 1) for offset in essays.slips.take(np.array([row])).ids.tolist()]

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        return {"wrong_characters": np.interp(self._excess(essays), [0, self.ruin], [1, 0])}


@stored("shuffling")
@dataclass
class Shuffling(Flag):
    """Sentences that are linked to their neighbours no more than to any others."""

    closeness: float  # of a training essay, over the square root of its number of sentences
    most_odds: float  # the natural log of the likelihood ratio for a random order

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        sizes = np.sqrt(essays.profile["links.sentences"])
        fitted = cls(max(float(essays.profile["links.closeness"].sum() / sizes.sum()), 0.0), 0)
        fitted.most_odds = max(float(np.percentile(fitted._odds(essays), 99.5)), _CLEAR_ODDS)
        return fitted

    def _odds(self, essays: Analysis) -> np.ndarray:
        """Of two normal distributions: around 0, and around what is usual."""
        usual = self.closeness * np.sqrt(essays.profile["links.sentences"])
        return usual * (usual / 2 - essays.profile["links.closeness"])

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        rows = np.flatnonzero(self._odds(essays) > self.most_odds).tolist()
        return {row: flag("disordered") for row in rows}
