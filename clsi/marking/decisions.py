"""A teacher's word on the feedback: her own findings, what a rejection applies to, and what stays put."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.feedback.edit_types import likely_type
from clsi.marking.findings import CORRECTION, NOTE, PRAISE, TEACHER, Finding
from clsi.messages import Message


class OwnEdit(NamedTuple):
    start: int
    end: int
    suggested: str | None
    type: str  # if empty, `narrowed` gives a fix one; with no fix, this is a note and claims no error
    note: str
    role: str = CORRECTION

    def as_finding(self, key: str | None = None) -> Finding:
        role = NOTE if self.role == CORRECTION and not self.type else self.role
        kind = f"edit_types.{self.type}" if self.type else f"marking.teachers_{role}"
        message = Message("common.plain", text=self.note) if self.note else Message(kind)
        return Finding(*self[:4], 1.0, message, TEACHER, role, key=key)


def own_finding_at(text: str, found: str, own: OwnEdit) -> OwnEdit:
    """She made it on the words `found`. If the text has since been put right, it follows them."""
    if own.end > len(text) or text[own.start : own.end] != found or own.end - own.start != len(found):
        places = [one.start() for one in re.finditer(re.escape(found), text)] if found else []
        if len(places) != 1:
            raise ClsiError(Message("marking.words_gone", words=found))
        own = own._replace(start=places[0], end=places[0] + len(found))
    return narrowed(text, own) if own.role == CORRECTION else own._replace(suggested=None, type="")


def as_left(found: Finding, shown: Collection[int] | None) -> Finding:
    """A finder's finding in a finished essay, where the page had `shown` those with these keys.

    They stand whatever happens in other essays. One that came later is only offered, and later praise is not.
    """
    if shown is None or found.decision not in (None, "silenced"):
        return found
    if found.key in shown:
        return replace(found, decision="accepted" if found.role == PRAISE else None)
    if found.role == PRAISE:
        return replace(found, decision=found.decision or "withheld")
    return replace(found, tentative=True)


def narrowed(text: str, own: OwnEdit) -> OwnEdit:
    """Only what differs: 去学校 retyped as 去了学校 inserts 了. If nothing does, it marks the place."""
    found, fix = text[own.start : own.end], own.suggested
    if fix is None or fix == found:
        return own._replace(suggested=None)
    head = _alike(found, fix)
    tail = _alike(found[head:][::-1], fix[head:][::-1])
    found, fix = found[head : len(found) - tail], fix[head : len(fix) - tail]
    return OwnEdit(own.start + head, own.end - tail, fix, own.type or likely_type(found, fix), own.note)


def _alike(one: str, other: str) -> int:
    """The length of their common start."""
    pairs = list(zip(one, other, strict=False))
    return next((place for place, (a, b) in enumerate(pairs) if a != b), len(pairs))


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
