"""Quotation marks that lack their other half."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clsi.text.characters import as_text
from clsi.text.normalise import Normalised

_DOUBLE, _SINGLE = re.compile('"'), re.compile("'(?<![A-Za-z]'(?=[A-Za-z]))")  # not an apostrophe
_FACING = dict.fromkeys("“「〝‘『", 1) | dict.fromkeys("”」〞’』", -1)
_APART = 12  # two lone quotes closer than this are one fault, as in “做'


class Quote(NamedTuple):
    place: int
    lean: int  # above 0 if it seems to open a quotation, below 0 if it seems to close one
    leads: bool  # whether it is the first character of its paragraph


def unpaired_quotes(text: Normalised, given: Sequence[str]) -> Iterator[int]:
    """Their places. The working copy's quotes face neither way, so the texts as `given` are read too."""
    for written, (first, last) in zip(given, pairwise(text.text_bounds.tolist()), strict=True):
        string = as_text(text.chars[first:last])
        low, high = np.searchsorted(text.paragraph_bounds, [first, last])
        bounds = (text.paragraph_bounds[low : high + 1] - first).tolist()
        places: list[int] = []
        for kind in (_DOUBLE, _SINGLE):
            if not any(len(kind.findall(string, *span)) % 2 for span in pairwise(bounds)):
                continue
            paragraphs = [
                [
                    _quote(string, match.start(), start, end, written[text.offsets[first + match.start()]])
                    for match in kind.finditer(string, start, end)
                ]
                for start, end in pairwise(bounds)
            ]
            places += _unpaired(paragraphs)
        for before, place in pairwise([-_APART, *sorted(places)]):
            if place - before >= _APART:
                yield first + place


def _quote(string: str, place: int, start: int, end: int, typed: str) -> Quote:
    """Quotes are often typed facing the wrong way, so what stands beside one counts for more."""
    opens = place == start or string[place - 1] == "："
    closes = place + 1 == end or string[place + 1] in "，。、；"
    return Quote(place, _FACING.get(typed, 0) + 2 * (opens - closes), place == start)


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
