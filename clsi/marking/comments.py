"""The table of comment writers. A new one is a function, and a row here."""

from dataclasses import replace
from typing import Protocol

from clsi.feedback.comments.draft import draft_comment
from clsi.feedback.results import PRAISE_KINDS, Praise
from clsi.marking.misreading import masked
from clsi.marking.script import Script
from clsi.messages import Message


class CommentWriter(Protocol):
    def __call__(self, script: Script) -> Message | None:
        """None leaves it to the next writer."""


def from_findings(script: Script, is_format_1: bool = False) -> Message | None:
    """A guess that she has accepted is certain."""
    script = script.without_reader
    praise = [Praise(one.start, one.end, one.type) for one in script.praise if one.type in PRAISE_KINDS]
    doubtful = [one for one in script.findings if one.tentative and one.decision is None]
    prose = script.prose._replace(given=masked(script.essay)) if script.essay.unsure else script.prose
    edits = [replace(one, confidence=1.0) if one.is_confirmed else one for one in script.edits]
    return draft_comment(prose, edits, praise, script.vocabulary, doubtful, is_format_1)


def _from_reader(script: Script) -> Message | None:
    """Labelled as the model's, and above what clsi would have said without it."""
    if not script.content:
        return None
    own = from_findings(script)
    return Message("reader.draft" if own else "reader.draft_alone", content=script.content, comment=own)


COMMENT_WRITERS: dict[str, CommentWriter] = {"reader": _from_reader, "findings": from_findings}


def drafted(script: Script) -> Script:
    """With a new draft of its comment, which so never rests on what the teacher has rejected."""
    is_read = script.checked and "illegible" not in script.essay.doubts
    drafts = (write(script) for write in COMMENT_WRITERS.values() if is_read)
    return replace(script, draft=next(filter(None, drafts), None))
