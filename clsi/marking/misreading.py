"""A pupil is never blamed for what may have been misread."""

from typing import TYPE_CHECKING

from clsi.feedback.prose import UNQUOTABLE
from clsi.feedback.results import Edit
from clsi.files.essays.essay import Essay
from clsi.scales.results import Note

if TYPE_CHECKING:  # checking alone needs none of the scorer
    from clsi.essays.analysis import Analyser

_SWAY = 0.05  # by which misreadings elsewhere in an essay move a finding's confidence


def is_plainly_written(essay: Essay, start: int, end: int) -> bool:
    """Whether a span can be judged. A misread character makes its neighbours look wrong too."""
    return not (essay.transcription and essay.transcription.touches_unsure(max(start - 1, 0), end + 1))


def may_be_misread(essay: Essay, edit: Edit) -> bool:
    """A wrong character that is itself plainly written is the pupil's, whatever stands beside it."""
    if essay.transcription and edit.type == "character":
        return essay.transcription.touches_unsure(edit.start, edit.end)
    return not is_plainly_written(essay, edit.start, edit.end)


def needs_a_look(essay: Essay, edit: Edit, min_confidence: float) -> bool:
    """Whether it waits for the teacher's word. A small mark is often missed, or taken for its like.

    So a fault of punctuation stands only on a mark that could be nothing else.
    """
    if not essay.transcription:
        return False
    if edit.confidence < min_confidence + _SWAY:
        return True
    if edit.type != "punctuation":
        return False
    marks = essay.transcription.characters[edit.start : edit.end]
    return not (marks and edit.suggested) or any(not mark or mark.others for mark in marks)


def masked(essay: Essay) -> str:
    """Its text, with what is unsure made unfit to be quoted."""
    text = list(essay.text)
    for start, end in essay.unsure:
        text[start:end] = UNQUOTABLE * (end - start)
    return "".join(text)


def reading_flags(essay: Essay) -> list[Note]:
    """Any of them withholds the score."""
    return [Note.from_entry(code, "common.plain", {"text": doubt}) for code, doubt in essay.doubts.items()]


def forgiven(essay: Essay, analyser: "Analyser | None") -> str:
    """The body to score. What looks like a slip in or beside unsure text is put right, and costs nothing."""
    if not essay.unsure or not analyser:
        return essay.body
    text, body = analyser.normalise([essay.body]), list(essay.body)
    corrected = analyser.decoder.decode(text).corrected
    for place in (corrected != text.chars).nonzero()[0]:
        at = int(text.offsets[place])
        if not is_plainly_written(essay, essay.parts.body.start + at, essay.parts.body.start + at + 1):
            body[at] = chr(corrected[place])
    return "".join(body)
