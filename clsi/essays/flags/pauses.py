"""Punctuation that is missing, or that was varied for show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from clsi.essays.analysis import Analysis
from clsi.essays.flags.flag import Flag
from clsi.essays.flags.limits import far_above
from clsi.scales.results import Note, flag
from clsi.storage.records import stored
from clsi.text.normalise import normalise

# In normalised text: a rarer pause with its clause, where the words give a reason for it.
_CALLED_FOR = re.compile(
    r"""(?:[吗呢么嘛哪谁啥何怎否岂]|难道|多少|(\w)[不没]\1)\w{0,20}？|[吧啊呀]？
    | [啊呀吧啦哇哦呵哈么]！ | [！？…—](?=")
    | [说道问想答喊曰云]： | ：(?=")
    | 、(?=\w{1,4}[、和与及等])| (?<=、)\w{1,4}、""",
    re.VERBOSE,
)
_RARER = re.compile("[！？；：…—、]")


def _odd_share(essays: Analysis) -> np.ndarray:
    return essays.profile["signs.odd_pauses"] / (essays.profile["signs.pauses"] + 3)


def uncalled_for(texts: list[str]) -> Iterator[list[tuple[int, int]]]:
    """In each text, the pauses other than commas and full stops that its words give no reason for."""
    text = normalise(texts)
    for given, string, first in zip(texts, text.strings(), text.text_bounds, strict=False):
        offsets = [*text.offsets[first : first + len(string)].tolist(), len(given)]
        fine = {match.end() for match in _CALLED_FOR.finditer(string)}
        spans = (
            (offsets[mark.start()], offsets[mark.end()])
            for mark in _RARER.finditer(string)
            if mark.end() not in fine
        )
        yield [(start, start + len(given[start:end].rstrip())) for start, end in spans]


@stored("odd-punctuation")
@dataclass
class OddPunctuation(Flag):
    longest_clause: float  # on average, in characters
    most_odd: float  # the share of pauses that may stand oddly
    doubted: list[float]  # the shares from which the rarer marks earn less, and nothing; or none
    fewest_odd: int = 3
    fewest_kinds: int = 5  # of marks, to be doubted short of a flag: an honest writer favours two or three

    @classmethod
    def fit(cls, essays: Analysis, unigrams: np.ndarray) -> Self:
        clause, shares = np.median(essays.lengths / (essays.profile["signs.pauses"] + 1)), _odd_share(essays)
        usual = max(float(np.percentile(shares, 87)), 0.025)
        return cls(float(max(3 * clause, 30)), far_above(shares, 3.0, 0.1), [usual, usual + 0.025])

    def _flagged(self, essays: Analysis) -> np.ndarray:
        return (_odd_share(essays) > self.most_odd) & (essays.profile["signs.odd_pauses"] >= self.fewest_odd)

    def notes(self, essays: Analysis, unigrams: np.ndarray) -> dict[int, Note]:
        pauses, odd = essays.profile["signs.pauses"], self._flagged(essays)
        bare = essays.lengths / (pauses + 1) > self.longest_clause
        return {
            row: flag("unpunctuated" if bare[row] else "odd_punctuation")
            for row in np.flatnonzero(odd | bare).tolist()
        }

    def spans(self, essays: Analysis, unigrams: np.ndarray, row: int) -> list[tuple[int, int]]:
        return next(uncalled_for([essays.texts[row]])) if _odd_share(essays)[row] > self.most_odd else []

    def doubts(self, essays: Analysis) -> dict[str, np.ndarray]:
        if not self.doubted:
            return {}
        shares = np.interp(_odd_share(essays), self.doubted, [0, 1])
        rows = np.flatnonzero((shares > 0) & ~self._flagged(essays))
        texts = essays.texts[rows].tolist()
        for row, text, spans in zip(rows, texts, uncalled_for(texts), strict=True):
            shares[row] *= len({text[start] for start, _ in spans}) >= self.fewest_kinds
        return {"odd_marks": shares}

    def plain(self, texts: list[str]) -> list[str]:
        """With commas for the marks that are not called for, or full stops where they end a paragraph."""
        plain = []
        for text, spans in zip(texts, uncalled_for(texts), strict=True):
            for start, end in reversed(spans):
                text = text[:start] + ("，" if text[end : end + 1].strip() else "。") + text[end:]
            plain.append(text)
        return plain
