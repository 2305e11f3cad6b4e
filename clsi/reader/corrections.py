"""From the reader's corrected sentences to the smallest edits that give them."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from clsi.feedback.edit_types import likely_type
from clsi.feedback.edits import Manuscript
from clsi.feedback.results import Edit, RawEdit
from clsi.feedback.spelling.guards import working_copy
from clsi.messages import Message
from clsi.reader import READER
from clsi.reader.questions import LONGEST_SENTENCE, CorrectedSentence
from clsi.reader.redaction import MASK, ReadersCopy

CONFIDENCE = 0.5  # nothing is known of the model, so its edits are shown as guesses
_LONGEST_EDIT, _LONGEST_MOVE = 4, 12  # characters
_MOST_EDITS, _MOST_CHANGED = 4, 1 / 3  # in a sentence; more is a rewrite
_STOPS = "，。！？；：、"
_WRITABLE = re.compile(f"[一-鿿{_STOPS}]*")


class _Change(NamedTuple):
    start: int
    end: int
    fix: str


def edits_of(copy: ReadersCopy, sentences: Sequence[CorrectedSentence]) -> list[RawEdit]:
    """In order of place, and none overlaps another. Both sides are compared as working copies, so a model
    that only changes the script, the spaces or the width of a comma changes nothing."""
    found: list[RawEdit] = []
    for start, end, fix in sorted({one for sentence in sentences for one in _anchored(copy.plain, sentence)}):
        written = copy.plain[start:end]
        if (
            _WRITABLE.fullmatch(written + fix)
            and MASK not in written + fix
            and not (found and start <= found[-1].end)
        ):
            kind = likely_type(written, fix)
            named = {"kind": Message(f"edit_types.{kind}")}
            found.append(RawEdit(start, end, fix, kind, CONFIDENCE, "reader.edit", named, READER))
    return found


def as_written(copy: ReadersCopy, found: Sequence[RawEdit]) -> list[Edit]:
    """In the writer's terms, as the checker would put them."""
    chars, offsets = copy.written.chars, copy.written.offsets
    return Manuscript(copy.essay.text, 0, chars, chars, offsets, copy.written.traditional[0]).edits(found)


def _anchored(plain: str, sentence: CorrectedSentence) -> Iterator[_Change]:
    """Nothing, unless the sentence is in the essay just once."""
    if sentence.kind == "style" or max(len(sentence.original), len(sentence.corrected)) >= LONGEST_SENTENCE:
        return  # at that length the server has cut it short
    original, corrected = working_copy([sentence.original, sentence.corrected]).strings()
    if not original or not corrected or plain.count(original) != 1:
        return
    first, changes = plain.find(original), _changes(original, corrected)
    sizes = [
        max(end - start, len(fix)) for start, end, fix in changes if not _is_move(original[start:end], fix)
    ]
    if len(changes) > _MOST_EDITS or max(sizes, default=0) > _LONGEST_EDIT:
        return
    if sum(sizes) > max(2, _MOST_CHANGED * len(original)):
        return
    for start, end, fix in changes:
        if first + start == len(plain) and not plain[-1].isalnum():
            continue  # nothing goes after the last stop
        # A model that quotes a clause rounds it off as a sentence, or leaves its last stop out.
        is_closing = end == len(original) and not (original[start:end] + fix).strip(_STOPS)
        if not is_closing or (fix and first + end == len(plain)):
            yield _Change(first + start, first + end, fix)


def _changes(original: str, corrected: str) -> list[_Change]:
    """Words that are taken out here and put in nearby are one change, of order."""
    changes: list[_Change] = []
    for tag, start, end, first, last in SequenceMatcher(None, original, corrected, False).get_opcodes():
        if tag == "equal":
            continue
        change = _Change(start, end, corrected[first:last])
        if changes:
            before = changes[-1]
            both = _Change(before.start, end, before.fix + original[before.end : start] + change.fix)
            if _is_move(original[both.start : end], both.fix):
                changes[-1] = both
                continue
        changes.append(change)
    return changes


def _is_move(found: str, fix: str) -> bool:
    return len(found) <= _LONGEST_MOVE and sorted(found) == sorted(fix)
