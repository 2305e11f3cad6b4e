"""A correction in a word or two."""

from clsi.feedback.results import Edit
from clsi.messages import Message
from clsi.text.terminal import printable


def change(text: str, edit: Edit) -> Message:
    """What to do, in a word or two."""
    found, suggested = one_line(text[edit.start : edit.end]), one_line(edit.suggested or "")
    if edit.suggested is None:
        return Message("check.rewrite")
    action = "replace" if found and suggested else "insert" if suggested else "delete"
    return Message(f"check.{action}", found=found, suggested=suggested)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
