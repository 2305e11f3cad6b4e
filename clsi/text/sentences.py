"""Where sentences and paragraphs end."""

import numpy as np

from clsi.text.characters import ALPHANUMERIC, CLOSING, TERMINAL

_NARROWEST_WRAP = 12  # characters; nobody wraps text more tightly
_FULL_LINE = 0.8  # a wrapped line is at least this share of its neighbours' length
_WRAPPED_SHARE = 0.4  # of the lines of a wrapped text, at least, stop in mid-sentence


def punctuated_ends(chars: np.ndarray, kinds: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Positions just after each full stop, or the like, and the quotes and brackets that close with it."""
    closing = (kinds & CLOSING) > 0
    quotes = np.flatnonzero(chars == ord('"'))
    text_starts = bounds[np.searchsorted(bounds, quotes, side="right") - 1]
    quotes_before = np.arange(len(quotes)) - np.searchsorted(quotes, text_starts)
    closing[quotes[quotes_before % 2 == 1]] = True

    ends = np.flatnonzero((kinds[:-1] & TERMINAL) > 0) + 1
    inside_word = (kinds[ends - 2] & kinds[ends] & ALPHANUMERIC) > 0  # as in 3.14
    ends = ends[~(inside_word & (chars[ends - 1] == ord("。")))]
    limits = bounds[np.searchsorted(bounds, ends)]
    unclosed = np.append(np.flatnonzero(~closing), len(chars))
    ends = np.minimum(unclosed[np.searchsorted(unclosed, ends)], limits)
    ends = ends[ends < len(chars)]
    return ends[(kinds[ends] & TERMINAL) == 0]


def line_ends(line_bounds: np.ndarray) -> np.ndarray:
    """The ends of lines that stop short, as titles and paragraphs do and hard-wrapped lines do not."""
    lengths = np.diff(line_bounds)
    padded = np.pad(lengths, 1)
    full = np.maximum(_FULL_LINE * np.maximum(padded[:-2], padded[2:]), _NARROWEST_WRAP)
    return line_bounds[1:][lengths < full]


def paragraph_ends(
    chars: np.ndarray, kinds: np.ndarray, bounds: np.ndarray, ends: np.ndarray, widths: np.ndarray
) -> np.ndarray:
    """Those of the line `ends` that end a paragraph. `widths` are the lines' lengths as given.

    The line must finish a sentence. Where a text's longest lines stop in mid-sentence it is hard-wrapped,
    and a line as long as those finishes a sentence only by chance.
    """
    texts = np.searchsorted(bounds, ends) - 1
    finished = ((kinds[ends - 1] & (TERMINAL | CLOSING)) > 0) | np.isin(
        chars[ends - 1], [ord('"'), ord("：")]
    )
    longest, wrap = np.full(len(bounds), _NARROWEST_WRAP), np.full(len(bounds), np.inf)
    np.maximum.at(longest, texts, widths)
    broken = ~finished & (widths >= _FULL_LINE * longest[texts]) & (ends < bounds[texts + 1])
    # A line or two, such as a signature, may just lack a full stop.
    lines, broken_lines = (np.bincount(own, minlength=len(bounds)) for own in (texts, texts[broken]))
    broken &= (broken_lines >= np.maximum(2, _WRAPPED_SHARE * lines))[texts]
    np.minimum.at(wrap, texts[broken], widths[broken])
    return ends[finished & (widths < wrap[texts])]
