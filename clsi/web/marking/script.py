"""An essay as it would be handed back now."""

import json
from sqlite3 import Row
from typing import NamedTuple

from clsi.feedback.comments.draft import draft_comment
from clsi.feedback.praise.choice import unspoiled
from clsi.feedback.results import Edit, Feedback, Praise
from clsi.report.entry import Entry
from clsi.web.book import essays, findings
from clsi.web.book.file import Db


class Remark(NamedTuple):
    """An edit or a praise, with what the teacher has made of it."""

    found: Edit | Praise
    state: str  # a finding's, or "own"
    key: int  # the finding's id, or the place among her own corrections

    @property
    def stands(self) -> bool:
        return self.state in ("own", *findings.STANDING)


class Script(NamedTuple):
    entry: Entry
    remarks: list[Remark]  # in order of place
    draft: str


def script_of(db: Db, essay: Row, lang: str) -> Script:
    """The comment is drafted anew each time, so that it never rests on what she has rejected."""
    text, own = essay["text"], findings.corrections_of(db, essay["id"])
    remarks = [Remark(one.as_edit(), "own", place) for place, one in enumerate(own)]
    remarks += [
        Remark(findings.as_found(one), one["state"], one["id"])
        for one in findings.findings_of(db, essay["id"])
        if one["state"] != "covered"
    ]
    remarks.sort(key=lambda remark: (remark.found.start, remark.found.end))
    edits = [one.found for one in remarks if one.stands and isinstance(one.found, Edit)]
    praised = [one.found for one in remarks if one.stands and isinstance(one.found, Praise)]
    praise = unspoiled(text, praised, edits)
    remarks = [one for one in remarks if one.found in praise or one.found not in praised]
    vocabulary = json.loads(essay["vocabulary"] or "null")
    read = essays.as_essay(essay)
    comment = draft_comment(read, edits, praise, vocabulary) if essay["checked"] else None
    entry = Entry(
        essay["source"],
        text,
        feedback=Feedback(text, [], [], edits, text, praise, comment, vocabulary),
        mark=essay["mark"],
        pupil=essays.writer(essay),
        own_comment=essay["comment"],
        known_title=read.title,
    )
    return Script(entry, remarks, comment.to(lang) if comment else "")
