"""Users' text, made safe to print."""

import re

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with a space for each character that a terminal would obey. Line feeds stay."""
    return _CONTROLS.sub(" ", text)
