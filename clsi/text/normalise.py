"""The copy of a text that the decoder reads, with each character's place in the original.

White space and invisible characters are dropped, and widths, quotation marks and runs of dots become one
form. No one OpenCC configuration suits all text: t2s leaves 穿著, and tw2s spoils a simplified 显著. So tw2s
is used only for a text that is plainly traditional.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clsi.text.characters import BLANK, HAN, NEWLINE, TRADITIONAL, as_text, code_points, fold, kinds_of
from clsi.text.conventions import USUAL, Conventions
from clsi.text.sentences import line_ends, paragraph_ends, punctuated_ends
from clsi.text.traditional import simplify


@dataclass(frozen=True)
class Normalised:
    """Several texts end to end. In `bounds` arrays, item i runs from `bounds[i]` to `bounds[i + 1]`."""

    chars: np.ndarray  # code points: folded, simplified, no white space
    offsets: np.ndarray  # each character's position in its own text as given
    text_bounds: np.ndarray
    sentence_bounds: np.ndarray  # no sentence is empty, or crosses from one text to the next
    paragraph_bounds: np.ndarray  # likewise
    traditional: np.ndarray  # whether each text is written in traditional characters

    def strings(self) -> list[str]:
        return split(self.chars, self.text_bounds)

    def sentences(self) -> list[str]:
        return split(self.chars, self.sentence_bounds)

    def keeping(self, keep: np.ndarray) -> "Normalised":
        """The same texts with only the characters where `keep` is true."""
        places = np.flatnonzero(keep)
        chars, bounds = self.chars[places], np.searchsorted(places, self.text_bounds)
        sentences = merged(bounds, punctuated_ends(chars, kinds_of(chars), bounds))
        paragraphs = merged(np.searchsorted(places, self.paragraph_bounds))
        return Normalised(chars, self.offsets[places], bounds, sentences, paragraphs, self.traditional)


def split(chars: np.ndarray, bounds: np.ndarray) -> list[str]:
    text = as_text(chars)
    return [text[start:end] for start, end in pairwise(bounds.tolist())]


def bounds_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def merged(*bounds: np.ndarray) -> np.ndarray:
    """Each position once, in order. `np.union1d` would hash them, which is several times slower."""
    places = np.sort(np.concatenate(bounds), kind="stable")
    return places[np.diff(places, prepend=-1) > 0]


def count_within(mask: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """How many places are non-zero in each run of `mask`."""
    return np.diff(np.searchsorted(np.flatnonzero(mask.astype(bool, copy=False)), bounds))


def normalise(texts: Sequence[str], lines: bool = False, conventions: Conventions = USUAL) -> Normalised:
    """Fold and simplify `texts`, drop white space, and find the sentences.

    Without `lines`, only punctuation ends a sentence, so no layout can change them. With it,
    so does a line that stops short, such as a title.
    """
    given_bounds = bounds_of([len(text) for text in texts])
    folded, given_kinds = fold(code_points("".join(texts)))
    places = np.flatnonzero((given_kinds & BLANK) == 0)
    chars = folded[places]
    keep = _shorten_runs(chars, np.searchsorted(places, given_bounds))
    places, chars = places[keep], chars[keep]
    kinds, bounds = given_kinds[places], np.searchsorted(places, given_bounds)

    sentences = merged(bounds, punctuated_ends(chars, kinds, bounds))
    ends, widths = _lines(given_kinds, given_bounds, places)
    paragraphs = merged(bounds, paragraph_ends(chars, kinds, bounds, ends, widths, conventions))
    if lines:
        sentences = merged(sentences, line_ends(np.append(0, ends), conventions))

    convertible = count_within(kinds & TRADITIONAL, bounds)
    han = np.diff(bounds) - count_within(kinds & HAN == 0, bounds)  # the others are fewer to count
    traditional = convertible > conventions.traditional_share * han
    for index in np.flatnonzero(convertible):
        text = chars[bounds[index] : bounds[index + 1]]
        text[:] = code_points(simplify(as_text(text), traditional[index]))
    offsets = places - np.repeat(given_bounds[:-1], np.diff(bounds))
    return Normalised(chars, offsets, bounds, sentences, paragraphs, traditional)


def _lines(given_kinds: np.ndarray, given_bounds: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, ...]:
    """Where each line that is not blank ends among the kept characters, and its width with its indent."""
    starts = merged(given_bounds, np.flatnonzero(given_kinds & NEWLINE > 0) + 1)
    bounds = np.searchsorted(places, starts)
    filled = np.flatnonzero(np.diff(bounds))
    ends = bounds[filled + 1]
    return ends, places[ends - 1] + 1 - starts[filled]


def _shorten_runs(chars: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Make one … of any run of dots, in place, and say which characters stay: one of each run of … or —."""
    dots, dashes = (chars == ord("。")) | (chars == ord("…")), chars == ord("—")
    goes_on = np.zeros(len(chars) + 1, bool)
    goes_on[1:-1] = (dots[1:] & dots[:-1]) | (dashes[1:] & dashes[:-1])
    goes_on[bounds] = False
    chars[dots & goes_on[1:]] = ord("…")
    return ~goes_on[:-1]
