"""Quotation marks that face the wrong way, or lack their other half."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from clsi.text.characters import as_text
from clsi.text.normalise import Normalised

_DOUBLE, _SINGLE = re.compile('"'), re.compile("'(?<![A-Za-z]'(?=[A-Za-z]))")  # not an apostrophe
_OPENING, _CLOSING = "“「〝‘『", "”」〞’』"
_FACING = dict.fromkeys(_OPENING, 1) | dict.fromkeys(_CLOSING, -1)
_TURNED = dict(zip(_OPENING + _CLOSING, _CLOSING + _OPENING, strict=True))
_APART = 12  # two lone quotes closer than this are one fault, as in “做'


class Quote(NamedTuple):
    place: int
    typed: str
    hint: int  # by what stands beside it: 1 if it opens a quotation, -1 if it closes one, or 0
    leads: bool  # whether it is the first character of its paragraph

    @property
    def facing(self) -> int:
        return _FACING.get(self.typed, 0)

    @property
    def lean(self) -> int:
        """Quotes are often typed facing the wrong way, so the hint counts for more."""
        return self.facing + 2 * self.hint


def faulty_quotes(text: Normalised, given: Sequence[str]) -> Iterator[tuple[int, str | None]]:
    """Their places, each with the quote that it should be, or None if it is unpaired.

    The working copy's quotes face neither way, so the texts as `given` are read too.
    """
    for written, (first, last) in zip(given, pairwise(text.text_bounds.tolist()), strict=True):
        string = as_text(text.chars[first:last])
        low, high = np.searchsorted(text.paragraph_bounds, [first, last])
        bounds = (text.paragraph_bounds[low : high + 1] - first).tolist()
        places: list[int] = []
        for kind in (_DOUBLE, _SINGLE):
            paragraphs = [
                [
                    _quote(string, match.start(), start, end, written[text.offsets[first + match.start()]])
                    for match in kind.finditer(string, start, end)
                ]
                for start, end in pairwise(bounds)
            ]
            places += _unpaired(paragraphs)
            for quotes in filter(None, paragraphs):
                yield from ((first + quote.place, _TURNED[quote.typed]) for quote in _reversed(quotes))
        for before, place in pairwise([-_APART, *sorted(places)]):
            if place - before >= _APART:
                yield first + place, None


def _quote(string: str, place: int, start: int, end: int, typed: str) -> Quote:
    opens = place == start or string[place - 1] == "："
    closes = place + 1 == end or string[place + 1] in "，。、；"
    return Quote(place, typed, opens - closes, place == start)


def _reversed(quotes: list[Quote]) -> Iterator[Quote]:
    """Those that face against their turn, unless they nest as typed or a hint bears them out."""
    if len(quotes) % 2:
        quotes = [quote for odd in [_odd_one(quotes)] for quote in quotes if quote != odd]
    depths = list(accumulate((quote.facing for quote in quotes), initial=0))
    empty = any(one.facing > other.facing and one.place + 1 == other.place for one, other in pairwise(quotes))
    if (
        min(depths) == depths[-1] == 0
        and not empty
        and all(quote.facing * quote.hint >= 0 for quote in quotes)
    ):
        return
    for opening, closing in zip(quotes[0::2], quotes[1::2], strict=True):
        if opening.facing < 0 <= opening.hint and closing.hint <= 0:
            yield opening
        if closing.facing > 0 >= closing.hint and opening.hint >= 0:
            yield closing


def _unpaired(paragraphs: list[list[Quote]]) -> Iterator[int]:
    """A quotation may run over paragraphs: each of them opens it again, or else none does."""
    left_open = None
    for quotes in filter(None, paragraphs):
        odd = _odd_one(quotes) if len(quotes) % 2 else None
        if left_open and odd == quotes[0] and odd.lean <= 0:
            odd = None
        elif left_open and not quotes[0].leads:
            yield left_open.place
        left_open = odd if odd and odd.lean >= 0 else None
        if odd and not left_open:
            yield odd.place
    if left_open:
        yield left_open.place


def _odd_one(quotes: list[Quote]) -> Quote:
    """The quote without which the others, opening and closing in turn, best agree with their leans."""
    agreement = np.array([quote.lean for quote in quotes]) * (-1) ** np.arange(len(quotes))
    so_far = np.cumsum(agreement)
    before, after = so_far - agreement, so_far[-1] - so_far
    return quotes[2 * int(np.argmax((before - after)[::2]))]
