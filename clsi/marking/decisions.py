"""A teacher's word on the feedback: her own edits, and what a rejection applies to."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.feedback.spelling.alike import shipped_alike
from clsi.marking.findings import CORRECTION, NOTE, PRAISE, TEACHER, Finding
from clsi.messages import Message
from clsi.text.characters import PUNCTUATION, code_points, kinds_of
from clsi.text.traditional import simplify

_LONGEST_WORD = 4


class OwnEdit(NamedTuple):
    start: int
    end: int
    suggested: str | None
    type: str  # if empty, `narrowed` gives a fix one; with no fix, this is a note and claims no error
    note: str

    def as_finding(self, key: int | None = None) -> Finding:
        kind = Message(f"edit_types.{self.type}") if self.type else Message("marking.teachers_note")
        message = Message("common.plain", text=self.note) if self.note else kind
        return Finding(*self[:4], 1.0, message, TEACHER, CORRECTION if self.type else NOTE, key=key)


def narrowed(text: str, own: OwnEdit) -> OwnEdit:
    """Only what differs: 去学校 retyped as 去了学校 inserts 了. If nothing does, it marks the place."""
    found, fix = text[own.start : own.end], own.suggested
    if fix is None or fix == found:
        return own._replace(suggested=None)
    head = _alike(found, fix)
    tail = _alike(found[head:][::-1], fix[head:][::-1])
    found, fix = found[head : len(found) - tail], fix[head : len(fix) - tail]
    return OwnEdit(own.start + head, own.end - tail, fix, own.type or _likely_type(found, fix), own.note)


def _alike(one: str, other: str) -> int:
    """The length of their common start."""
    pairs = list(zip(one, other, strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _likely_type(found: str, fix: str) -> str:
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


def in_order(text: str, edits: Iterable[OwnEdit]) -> list[OwnEdit]:
    """Narrowed, and refused if two overlap."""
    ordered = sorted((narrowed(text, own) for own in edits), key=lambda own: own[:2])
    if any(later.start < earlier.end or later[:2] == earlier[:2] for earlier, later in pairwise(ordered)):
        raise ClsiError(Message("marking.overlap"))
    return ordered


def signature(text: str, found: Finding) -> list[str | None]:
    """Equal for the same suggestion in any essay.

    One character is known by the word that it is in, or else by its neighbours: to reject one 的 → 得 says
    nothing of the others.
    """
    words = text[found.start : found.end]
    if found.role == PRAISE:
        return [found.type, words]
    if word := found.message.parameters.get("word"):
        return [words, found.suggested, str(word)]
    if len(words) > 1:
        return [words, found.suggested]
    return [words, found.suggested, text[: found.start][-1:], text[found.end : found.end + 1]]
