"""A correction in a word or two."""

import re

from clsi.feedback.results import Edit
from clsi.messages import Message
from clsi.text.terminal import printable

_BESIDE = 3  # characters


def change(text: str, edit: Edit) -> Message:
    """What to do, in a word or two."""
    found, suggested = one_line(text[edit.start : edit.end]), one_line(edit.suggested or "")
    if edit.suggested is None:
        return Message("check.rewrite")
    action = "replace" if found and suggested else "insert" if suggested else "delete"
    return Message(f"check.{action}", found=found, suggested=suggested)


def beside(text: str, edit: Edit) -> tuple[str, str]:
    """The few characters on each side by which its place is known."""
    before = re.split(r"\W", text[max(edit.start - _BESIDE, 0) : edit.start])[-1]
    return before, re.split(r"\W", text[edit.end : edit.end + _BESIDE])[0]


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
