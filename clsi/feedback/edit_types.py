"""The type of an edit whose author gave it none."""

import numpy as np

from clsi.feedback.spelling.alike import shipped_alike
from clsi.text.characters import PUNCTUATION, code_points, kinds_of
from clsi.text.traditional import simplify

_LONGEST_WORD = 4


def likely_type(found: str, fix: str) -> str:
    if (kinds_of(code_points(found + fix)) & PUNCTUATION).all():
        return "punctuation"
    if not found or not fix:
        return "redundant" if found else "missing"
    if sorted(found) == sorted(fix):
        return "order"
    if len(found) == len(fix) == 1 and _are_confused(found, fix):
        return "character"
    return "word" if len(found) <= _LONGEST_WORD else "sentence"


def _are_confused(written: str, meant: str) -> bool:
    """以 for 已 is a wrong character. 慌 for 急 is another word."""
    cost, _ = shipped_alike().look_up(*(code_points(simplify(char, False)) for char in (written, meant)))
    return bool(np.isfinite(cost).all())
