"""From findings in the working copy to edits in the text as given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from clsi.feedback import MIN_CONFIDENCE
from clsi.feedback.results import Correction, Edit, RawEdit
from clsi.messages import Message
from clsi.text.characters import PUNCTUATION, as_text, kinds_of
from clsi.text.normalise import Normalised
from clsi.text.traditional import for_taiwan

_PHRASE = 4  # characters on each side that settle a traditional form: 头发 is 頭髮, 发现 is 發現


def settled(text: Normalised, findings: Iterable[RawEdit], protected: Sequence[str]) -> list[RawEdit]:
    """Those that overlap no protected word, likely wrong character or surer finding, in order of place."""
    # Gaps and characters alternate here, so that an insertion, too, has a place of its own.
    taken = np.zeros(2 * len(text.chars) + 1, bool)
    for first, string in zip(text.text_bounds.tolist(), text.strings() if protected else (), strict=False):
        for word in protected:
            place = -1
            while (place := string.find(word, place + 1)) >= 0:
                taken[_covered(first + place, first + place + len(word))] = True
    kept = []
    for finding in sorted(findings, key=_precedence):
        covered = taken[_covered(finding.start, finding.end)]
        if not covered.any():
            covered[:] = True
            kept.append(finding)
    return sorted(kept, key=lambda finding: (finding.start, finding.end))


def _precedence(finding: RawEdit) -> tuple[bool, float, int]:
    return (
        finding.type != "character" or finding.confidence < MIN_CONFIDENCE,
        -finding.confidence,
        finding.start,
    )


def _covered(start: int, end: int) -> slice:
    return slice(2 * start + 1, 2 * end) if end > start else slice(2 * start, 2 * start + 1)


@dataclass(frozen=True)
class Manuscript:
    """One text as `given`, beside its part of the batch's working copy."""

    given: str
    first: int  # where it starts in the working copy
    written: np.ndarray
    mended: np.ndarray  # with its wrong characters put right
    offsets: np.ndarray
    traditional: bool

    def edits(self, findings: Iterable[RawEdit]) -> list[Edit]:
        edits = map(self._edit, findings)
        return [edit for edit in edits if edit.suggested != self.given[edit.start : edit.end]]

    def _edit(self, finding: RawEdit) -> Edit:
        first, last = finding.start - self.first, finding.end - self.first
        start, end = self._span(first, last)
        found = "".join(self.given[offset] for offset in self.offsets[first:last])
        fix = finding.suggested
        if fix and not finding.verbatim:
            fix = self._as_writer_would(fix, first, last, found)
        if fix and found and finding.type == "punctuation" and fix.startswith(found):
            start, fix = end, fix.removeprefix(found)  # at a text's end, a finder has no gap to point to
            found = ""
        if fix and found.isascii() and found.isalpha():  # the spaces around Latin letters go with them
            start, end = (
                len(self.given[:start].rstrip(" ")),
                len(self.given) - len(self.given[end:].lstrip(" ")),
            )
        quoted = {name: self._quoted(value) for name, value in finding.parameters.items()}
        message = Message(finding.message, **{"found": found, "suggested": fix} | quoted)
        if fix and len(fix) == len(found):  # a space or a line break inside the word stays where it is
            spaced = dict(zip(self.offsets[first:last].tolist(), fix, strict=True))
            fix = "".join(spaced.get(offset, self.given[offset]) for offset in range(start, end))
        return Edit(
            start, end, fix, finding.type, round(float(finding.confidence), 3), message, finding.source
        )

    def _span(self, first: int, last: int) -> tuple[int, int]:
        """An insertion beside white space goes with the word before it, unless punctuation ends that."""
        if last > first:
            return int(self.offsets[first]), int(self.offsets[last - 1]) + 1
        follows_word = first > 0 and not kinds_of(self.written[first - 1 : first])[0] & PUNCTUATION
        offset = int(self.offsets[first - 1]) + 1 if follows_word else int(self.offsets[first])
        return offset, offset

    def _as_writer_would(self, fix: str, first: int, last: int, found: str) -> str:
        """In the writer's script. A character that is only kept or moved stays as it was typed."""
        forms = fix
        if self.traditional:
            before = as_text(self.mended[max(first - _PHRASE, 0) : first])
            phrase = before + fix + as_text(self.mended[last : last + _PHRASE])
            forms = for_taiwan(phrase, quotes=False)[len(before) :]
        typed: dict[str, list[str]] = {}
        for char, form in zip(as_text(self.written[first:last]), found, strict=True):
            typed.setdefault(char, []).append(form)
        return "".join(typed[c].pop(0) if typed.get(c) else form for c, form in zip(fix, forms, strict=False))

    def _quoted(self, value: Any) -> Any:
        return for_taiwan(value, quotes=False) if self.traditional and type(value) is str else value


class Edited:
    """What follows from a text and its edits, which are in order of place and do not overlap."""

    if TYPE_CHECKING:

        @property
        def text(self) -> str: ...
        @property
        def edits(self) -> Sequence[Edit]: ...

    @property
    def corrections(self) -> list[Correction]:
        """The wrong characters, one by one."""
        return [
            Correction(offset, self.text[offset], meant, edit.confidence)
            for edit in self.edits
            if edit.type == "character" and len(edit.suggested or "") == edit.end - edit.start
            for offset, meant in enumerate(edit.suggested or "", edit.start)
            if meant != self.text[offset]
        ]

    @property
    def corrected(self) -> str:
        """With its wrong characters put right."""
        return applied(self.text, (edit for edit in self.edits if edit.type == "character"))

    @property
    def revised(self) -> str:
        """With every fix."""
        return applied(self.text, self.edits)


def applied(text: str, edits: Iterable[Edit]) -> str:
    """`text` with the fixes of `edits`, which are in order of place."""
    parts, reached = [], 0
    for edit in edits:
        if edit.suggested is not None:
            parts += [text[reached : edit.start], edit.suggested]
            reached = edit.end
    return "".join([*parts, text[reached:]])
