"""Tricks on the surface: idioms strung on, punctuation spoilt, wrong characters, shuffled sentences."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.owners import NOBODY
from clsi.essays.flags.passages import Passage
from clsi.scales.results import Note, flag
from clsi.storage.records import stored
from clsi.text.characters import PUNCTUATION, kinds_of
from clsi.text.normalise import Normalised

_CLEAR_ODDS = 3.5


def _far_above(values: np.ndarray, spreads: float, least: float) -> float:
    """A limit that a few strays among `values` do not move, and that is `least` above their median."""
    middle, high = np.percentile(values, [50, 84])
    return float(middle + max(spreads * (high - middle), least))


def _root(counts: np.ndarray) -> np.ndarray:
    """Anscombe's transform, after which a Poisson count has a standard deviation of one half."""
    return np.sqrt(counts + 3 / 8)


@stored("idiom-stuffing")
@dataclass
class IdiomStuffing(Flag):
    rate: float  # of idioms, a character
    most: float  # the excess, in standard deviations, from which it is flagged
    fewest: int = 3
    counted: float = 1.3  # idioms up to this excess earn what they may, and those past it nothing

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        fitted = cls(float(essays.profile["signs.idioms"].sum() / essays.lengths.sum()), 0)
        fitted.most = _far_above(fitted._excess(essays), 3.0, 2.0)
        return fitted

    def _excess(self, essays: Analysis) -> np.ndarray:
        return 2 * (_root(essays.profile["signs.idioms"]) - _root(self.rate * essays.lengths))

    def surplus(self, text: Normalised, starts: np.ndarray) -> list[list[Passage]]:
        """The idioms that earn nothing, in each essay with too few for a flag. Idioms begin at `starts`."""
        bounds = np.searchsorted(starts, text.text_bounds)
        counts, usual = np.diff(bounds), _root(self.rate * np.diff(text.text_bounds))
        allowed = np.floor((usual + self.counted / 2) ** 2 - 3 / 8).astype(int).clip(self.fewest)
        found: list[list[Passage]] = [[] for _ in counts]
        for row in np.flatnonzero((counts > allowed) & (2 * (_root(counts) - usual) <= self.most)):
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
        rows = np.flatnonzero((self._excess(essays) > self.most) & (counts >= self.fewest)).tolist()
        return {
            row: flag("idiom_stuffing", count=int(counts[row]), usual=round(self.rate * essays.lengths[row]))
            for row in rows
        }


def _odd_share(essays: Analysis) -> np.ndarray:
    return essays.profile["signs.odd_pauses"] / (essays.profile["signs.pauses"] + 3)


@stored("odd-punctuation")
@dataclass
class OddPunctuation(Flag):
    longest_clause: float  # on average, in characters
    most_odd: float  # the share of pauses that may stand oddly
    fewest_odd: int = 3

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        clause = np.median(essays.lengths / (essays.profile["signs.pauses"] + 1))
        return cls(float(max(3 * clause, 30)), _far_above(_odd_share(essays), 3.5, 0.14))

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        pauses = essays.profile["signs.pauses"]
        odd = (_odd_share(essays) > self.most_odd) & (essays.profile["signs.odd_pauses"] >= self.fewest_odd)
        bare = essays.lengths / (pauses + 1) > self.longest_clause
        return {
            row: flag("unpunctuated" if bare[row] else "odd_punctuation")
            for row in np.flatnonzero(odd | bare).tolist()
        }


@stored("wrong-characters")
@dataclass
class WrongCharacters(Flag):
    """The SVM reads the text as the decoder corrected it, so a slip that is found can only cost."""

    usual: float  # slips a character
    ruin: float = 0.06  # this many more give the lowest score
    flagged: float = 0.02
    fewest: int = 5

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        return cls(float(np.median(essays.profile["signs.wrong_characters"] / essays.lengths)))

    def _excess(self, essays: Analysis) -> np.ndarray:
        """The first slip is let pass, as the decoder takes some right characters for wrong ones."""
        return (essays.profile["signs.wrong_characters"] - 1) / np.maximum(essays.lengths, 1) - self.usual

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        many = (self._excess(essays) > self.flagged) & (
            essays.profile["signs.wrong_characters"] >= self.fewest
        )
        return {row: flag("wrong_characters") for row in np.flatnonzero(many).tolist()}

    def kept_shares(self, essays: Analysis) -> dict[str, np.ndarray]:
        return {"wrong_characters": np.interp(self._excess(essays), [0, self.ruin], [1, 0])}


@stored("disorder")
@dataclass
class Disorder(Flag):
    """Sentences that share words with their neighbours no more than with any others."""

    gain: float  # how many times chance the training essays' ties are
    most_odds: float  # the natural log of the likelihood ratio for a random order

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        ties, chance = essays.profile["signs.ties"], essays.profile["signs.chance_ties"]
        fitted = cls(max(float((ties.sum() + 1) / (chance.sum() + 1)), 1.0), 0)
        fitted.most_odds = max(float(np.percentile(fitted._odds(essays), 99.5)), _CLEAR_ODDS)
        return fitted

    def _odds(self, essays: Analysis) -> np.ndarray:
        """Of two Poisson rates: that of chance, and `gain` times it."""
        return (self.gain - 1) * essays.profile["signs.chance_ties"] - essays.profile["signs.ties"] * np.log(
            self.gain
        )

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        return {
            row: flag("disordered") for row in np.flatnonzero(self._odds(essays) > self.most_odds).tolist()
        }
