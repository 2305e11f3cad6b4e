"""The copy of a text that is checked, and what in it must be left alone."""

import re
from collections.abc import Sequence

from clsi.text.normalise import Normalised, normalise

# Text converted from traditional characters often keeps 著 where simplified writing has 着.
_LEFTOVER = re.compile("(?<![显名巨原土编专论卓昭所译遗])著(?![名作称述])")


def working_copy(texts: Sequence[str]) -> Normalised:
    text = normalise(texts, lines=True)
    for start, string in zip(text.text_bounds.tolist(), text.strings(), strict=False):
        text.chars[[start + match.start() for match in _LEFTOVER.finditer(string)]] = ord("着")
    return text
