"""How error-prone a writer is. A doubtful slip is likelier in an essay, or a class, that has many.

The rate of errors is taken to vary among essays as a gamma distribution does. An essay's own count then moves
its rate away from the usual one, and its classmates' count moves what is usual.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from clsi.feedback import DOUBTFUL
from clsi.feedback.results import Edit

# For each character: the wrong ones found in a usual pupil's essay, and the errors in an able learner's.
USUAL = {"native": 0.004, "learner": 0.004}
_ESSAY_DOUBT, _CLASS_DOUBT = 2.0, 10.0  # how many errors the usual rate is worth, against those counted
_SWAY = 0.7  # the power of the rate by which the odds move
# The least and the most that a class is believed to have, as a multiple of the usual rate.
_BELIEVED = {"native": (0.3, 3.0), "learner": (1.0, 3.0)}
_FIRM = 0.59  # from which no class excuses a wrong character: scores count on those that a rule finds
_SWAYED = ("slips", "grammar")  # the sources whose confidence follows the count


def essay_factors(found: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """On the odds, in pupils' essays of these lengths where so many wrong characters are `found` besides."""
    return ((found + _ESSAY_DOUBT) / (USUAL["native"] * lengths + _ESSAY_DOUBT)) ** _SWAY


def among_classmates(
    edits: Sequence[Sequence[Edit]], lengths: Sequence[int], writers: str
) -> Iterator[list[Edit]]:
    """Each essay's edits, with more confidence if the others are error-prone.

    Among careful native writers it is less. The more errors an essay has itself, the less its class counts.
    """
    least, most = _BELIEVED[writers]
    counts = [sum(edit.confidence for edit in own if _is_counted(edit)) for own in edits]
    total, whole = sum(counts), sum(lengths)
    for own, count, length in zip(edits, counts, lengths, strict=True):
        rate = (total - count + _CLASS_DOUBT) / (USUAL[writers] * (whole - length) + _CLASS_DOUBT)
        factor = ((count + min(max(rate, least), most) * _ESSAY_DOUBT) / (count + _ESSAY_DOUBT)) ** _SWAY
        yield [_with_odds_times(edit, factor) if _is_swayed(edit, factor) else edit for edit in own]


def _is_counted(edit: Edit) -> bool:
    return (edit.type == "character" or edit.source == "grammar") and edit.confidence >= DOUBTFUL


def _is_swayed(edit: Edit, factor: float) -> bool:
    return edit.source in _SWAYED and (factor > 1 or edit.type != "character" or edit.confidence < _FIRM)


def _with_odds_times(edit: Edit, factor: float) -> Edit:
    chance = factor * edit.confidence / (factor * edit.confidence + 1 - edit.confidence)
    return replace(edit, confidence=min(round(chance, 3), 0.999))
