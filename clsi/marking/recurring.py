"""Where a slip that the teacher has corrected comes again."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from clsi.feedback.spelling.lexicon import lexicon
from clsi.marking.decisions import OwnEdit
from clsi.marking.findings import CORRECTION, Finding
from clsi.messages import Message
from clsi.text.characters import code_points
from clsi.text.traditional import simplify

RECURRING = "recurring"  # the `source` of these findings
_LONGEST_WORD = 4
_BY_SENSE = set("的地得他她它")  # no word settles which of these is right
_MOST = 20  # places of one slip in one essay
_CONFIDENCE = 0.5


class Slip(NamedTuple):
    """What is written, between the characters by which it is known again."""

    before: str
    found: str
    after: str
    suggested: str
    type: str
    word: str = ""  # that the fix makes, if it makes one

    @property
    def written(self) -> str:
        return self.before + self.found + self.after

    def findings(self, text: str) -> Iterator[Finding]:
        """They are tentative: the same words may be right in another sentence."""
        mended = self.before + self.suggested + self.after
        parameters = {"written": self.written, "mended": mended} | ({"word": self.word} if self.word else {})
        for place in islice(_places(text, self.written), _MOST):
            if len(mended) <= len(self.written) or mended not in _around(text, place, self.written, mended):
                start, message = place + len(self.before), Message("recurring.offered", **parameters)
                span = start, start + len(self.found)
                yield Finding(
                    *span, self.suggested, self.type, _CONFIDENCE, message, RECURRING, tentative=True
                )


def slip_of(text: str, own: OwnEdit) -> Slip | None:
    """A change is known by the word that it mends, or else by its neighbours. Two characters need neither."""
    if own.role != CORRECTION or own.suggested is None:
        return None
    before, after = (
        text[max(own.start - _LONGEST_WORD, 0) : own.start],
        text[own.end : own.end + _LONGEST_WORD],
    )
    found, fix = text[own.start : own.end], own.suggested
    if len(found) > 1:
        return Slip("", found, "", fix, own.type)
    words = [
        (before[len(before) - left :], after[:right])
        for left in range(len(before) + 1)
        for right in range(len(after) + 1)
        if fix and left + right and left + right + len(found) > 1 and left + right + len(fix) <= _LONGEST_WORD
    ]
    frequency, (left, right) = max(
        ((_frequency(a + fix + b), (a, b)) for a, b in words), default=(0, ("", ""))
    )
    if frequency and not {found, fix} <= _BY_SENSE:
        return Slip(left, found, right, fix, own.type, left + fix + right)
    return Slip(before[-1], found, after[0], fix, own.type) if before and after else None


def _frequency(word: str) -> float:
    return float(lexicon().frequency(code_points(simplify(word, False))[None])[0])


def _places(text: str, words: str) -> Iterator[int]:
    place = text.find(words)
    while place >= 0:
        yield place
        place = text.find(words, place + len(words))


def _around(text: str, place: int, written: str, mended: str) -> str:
    """As far as the mended words could reach, if they are there already."""
    spare = len(mended) - len(written)
    return text[max(place - spare, 0) : place + len(written) + spare]
