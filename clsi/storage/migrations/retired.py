"""Records that no new model holds. `LooseIdioms` and `Shuffling` have taken the place of these, of format 2.

They score essays, so unlike a migration they are built on the live code. `records.restore` imports this
module when a file names one of them.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.features.decoded import Decoded, Profile
from clsi.essays.features.phrases import Phrases
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.limits import excess
from clsi.essays.flags.owners import NOBODY
from clsi.essays.flags.passages import Passage, PassageFinder
from clsi.scales.results import Note, flag
from clsi.storage.records import stored
from clsi.text.characters import PUNCTUATION, kinds_of
from clsi.text.normalise import Normalised


@stored("idioms-and-ties")
@dataclass(frozen=True)
class IdiomsAndTies:
    """Idioms; and how often a content word returns in the next sentence, and would by chance."""

    name: ClassVar[str] = "signs"

    idioms: np.ndarray
    function_word: float  # log10; a word more probable than this ties no sentences together

    def measure(self, essays: Decoded) -> Profile:
        text, tokens, count = essays.text, essays.tokens, len(essays.lengths)
        content = np.flatnonzero(essays.han & (essays.unigrams[tokens.ids] < self.function_word))
        sentences = np.searchsorted(essays.paths.sentence_bounds, content, "right")
        uses = np.unique(np.stack([tokens.owners()[content], tokens.ids[content], sentences]), axis=1)
        tied = (np.diff(uses).T == (0, 0, 1)).all(1)  # the same essay and word, a sentence later
        (owners, _), sizes = np.unique(uses[:2], axis=1, return_counts=True)
        pairs = np.bincount(owners, sizes * (sizes - 1) / 2, count)
        # Two of n sentences in random order are neighbours with the chance 2 / n.
        chances = 2 / np.diff(np.searchsorted(text.sentence_bounds, text.text_bounds)).clip(2)
        return {
            "idioms": np.diff(np.searchsorted(Phrases(self.idioms).starts(text.chars), text.text_bounds)),
            "ties": np.bincount(uses[0, 1:], tied, count),
            "chance_ties": pairs * chances,
        }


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
                found[row].append(Passage(int(text.offsets[start]), end, 4, "surplus_idioms", NOBODY))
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


@stored("surplus-finder")
@dataclass(frozen=True, kw_only=True)
class SurplusFinder(PassageFinder):
    """Surplus idioms earn nothing, as shared passages do."""

    idioms: np.ndarray
    stuffing: IdiomStuffing

    def find(self, text: Normalised, *others: Any, **named: Any) -> list[list[Passage]]:
        surplus = self.stuffing.surplus(text, Phrases(self.idioms).starts(text.chars))
        return list(map(list.__add__, super().find(text, *others, **named), surplus))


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
