"""Where sentences and paragraphs end."""

import numpy as np

from clsi.text.characters import ALPHANUMERIC, CLOSING, HAN, TERMINAL
from clsi.text.conventions import Conventions


def punctuated_ends(chars: np.ndarray, kinds: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Positions just after each full stop, or the like, and the quotes and brackets that close with it."""
    closing = (kinds & CLOSING) > 0
    quotes = np.flatnonzero(chars == ord('"'))
    text_starts = bounds[np.searchsorted(bounds, quotes, side="right") - 1]
    quotes_before = np.arange(len(quotes)) - np.searchsorted(quotes, text_starts)
    closing[quotes[quotes_before % 2 == 1]] = True

    ends = np.flatnonzero((kinds[:-1] & TERMINAL) > 0) + 1
    inside_word = (kinds[ends - 2] & kinds[ends] & ALPHANUMERIC) > 0  # as in 3.14
    inside_word &= ends - 1 > bounds[np.searchsorted(bounds, ends) - 1]  # and not at the start of its text
    ends = ends[~(inside_word & (chars[ends - 1] == ord("。")))]
    limits = bounds[np.searchsorted(bounds, ends)]
    closed, after_closing = closing[ends], np.flatnonzero(closing & ~np.append(closing[1:], False)) + 1
    ends[closed] = after_closing[np.searchsorted(after_closing, ends[closed], side="right")]
    ends = np.minimum(ends, limits)
    ends = ends[ends < len(chars)]
    return ends[(kinds[ends] & TERMINAL) == 0]


def clause_ends(chars: np.ndarray, kinds: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Positions just after each pause that follows a word of its own text. `bounds` are the texts'."""
    pauses = np.isin(chars, list(map(ord, "，。！？；：…")))
    counts = np.append(False, kinds & (HAN | ALPHANUMERIC | CLOSING) > 0)
    counts[bounds] = False
    return np.flatnonzero(pauses & counts[:-1]) + 1


def line_ends(line_bounds: np.ndarray, conventions: Conventions) -> np.ndarray:
    """The ends of lines that stop short, as titles and paragraphs do and hard-wrapped lines do not."""
    lengths = np.diff(line_bounds)
    padded = np.pad(lengths, 1)
    full = np.maximum(conventions.full_line * np.maximum(padded[:-2], padded[2:]), conventions.narrowest_wrap)
    return line_bounds[1:][lengths < full]


def paragraph_ends(
    chars: np.ndarray,
    kinds: np.ndarray,
    bounds: np.ndarray,
    ends: np.ndarray,
    widths: np.ndarray,
    conventions: Conventions,
) -> np.ndarray:
    """Those of the line `ends` that end a paragraph. `widths` are the lines' lengths as given.

    The line must finish a sentence. Where a text's longest lines stop in mid-sentence it is hard-wrapped,
    and a line as long as those finishes a sentence only by chance.
    """
    texts = np.searchsorted(bounds, ends) - 1
    finished = ((kinds[ends - 1] & (TERMINAL | CLOSING)) > 0) | np.isin(
        chars[ends - 1], [ord('"'), ord("：")]
    )
    longest, wrap = np.full(len(bounds), conventions.narrowest_wrap), np.full(len(bounds), np.inf)
    np.maximum.at(longest, texts, widths)
    broken = ~finished & (widths >= conventions.full_line * longest[texts]) & (ends < bounds[texts + 1])
    # A line or two, such as a signature, may just lack a full stop.
    lines, broken_lines = (np.bincount(own, minlength=len(bounds)) for own in (texts, texts[broken]))
    broken &= (broken_lines >= np.maximum(2, conventions.wrapped_share * lines))[texts]
    np.minimum.at(wrap, texts[broken], widths[broken])
    return ends[finished & (widths < wrap[texts])]
