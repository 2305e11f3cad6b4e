"""Flags that only models of format 2 hold. `LooseIdioms` and `Shuffling` have taken their place."""

from dataclasses import dataclass

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.limits import excess
from clsi.essays.flags.owners import NOBODY
from clsi.essays.flags.passages import Passage
from clsi.scales.results import Note, flag
from clsi.storage.records import stored
from clsi.text.characters import PUNCTUATION, kinds_of
from clsi.text.normalise import Normalised


@stored("idiom-stuffing")
@dataclass
class IdiomStuffing(Flag):
    rate: float  # of idioms, a character
    most: float  # the excess, in standard deviations, from which it is flagged
    fewest: int = 3
    counted: float = 1.3  # idioms up to this excess earn what they may, and those past it nothing

    def surplus(self, text: Normalised, starts: np.ndarray) -> list[list[Passage]]:
        """The idioms that earn nothing, in each essay with too few for a flag. Idioms begin at `starts`."""
        bounds = np.searchsorted(starts, text.text_bounds)
        counts, usual = np.diff(bounds), self.rate * np.diff(text.text_bounds)
        allowed = (
            np.floor((np.sqrt(usual + 3 / 8) + self.counted / 2) ** 2 - 3 / 8).astype(int).clip(self.fewest)
        )
        found: list[list[Passage]] = [[] for _ in counts]
        for row in np.flatnonzero((counts > allowed) & (excess(counts, usual) <= self.most)):
            own, last = starts[bounds[row] : bounds[row + 1]], text.text_bounds[row + 1]
            for start in own[own < last - 3][allowed[row] :]:
                alone = (
                    start + 4 < last and (kinds_of(text.chars[[start - 1, start + 4]]) & PUNCTUATION).all()
                )
                end = int(text.offsets[start + 3 + alone]) + 1
                found[row].append(Passage(int(text.offsets[start]), end, 4, "idioms", NOBODY))
        return found

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        counts = essays.profile["signs.idioms"]
        rows = np.flatnonzero(
            (excess(counts, self.rate * essays.lengths) > self.most) & (counts >= self.fewest)
        ).tolist()
        return {
            row: flag("idiom_stuffing", count=int(counts[row]), usual=round(self.rate * essays.lengths[row]))
            for row in rows
        }


@stored("disorder")
@dataclass
class Disorder(Flag):
    """Sentences that share words with their neighbours no more than with any others."""

    gain: float  # how many times chance the training essays' ties are
    most_odds: float  # the natural log of the likelihood ratio for a random order

    def _odds(self, essays: Analysis) -> np.ndarray:
        """Of two Poisson rates: that of chance, and `gain` times it."""
        return (self.gain - 1) * essays.profile["signs.chance_ties"] - essays.profile["signs.ties"] * np.log(
            self.gain
        )

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        return {
            row: flag("disordered") for row in np.flatnonzero(self._odds(essays) > self.most_odds).tolist()
        }
