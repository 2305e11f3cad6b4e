"""An essay as it would be handed back now."""

import json
from sqlite3 import Row
from typing import NamedTuple

from clsi.feedback.comments.draft import draft_comment
from clsi.feedback.decisions import OwnEdit
from clsi.feedback.praise.choice import unspoiled
from clsi.feedback.results import Edit, Feedback, Praise
from clsi.files.essays.essay import Essay
from clsi.report.entry import Entry
from clsi.web.book import findings
from clsi.web.book.file import Db


class Remark(NamedTuple):
    """An edit or a praise, with what the teacher has made of it."""

    found: Edit | Praise
    state: str  # a finding's, or "own"
    key: int  # the finding's id, or the place among her own corrections

    @property
    def stands(self) -> bool:
        return self.state in ("own", *findings.STANDING)


class Papers(NamedTuple):
    """All that an essay's corrections and drafted comment depend on. It can be a cache's key."""

    source: str
    text: str
    prompt: str
    checked: bool
    vocabulary: str | None
    findings: tuple[Row, ...]
    corrections: tuple[OwnEdit, ...]


def papers_of(db: Db, essay: Row) -> Papers:
    found, own = findings.findings_of(db, essay["id"]), findings.corrections_of(db, essay["id"])
    stored = essay["source"], essay["text"], essay["prompt"] or essay["title"], essay["checked"]
    return Papers(*stored, essay["vocabulary"], tuple(found), tuple(own))


def script_of(papers: Papers) -> tuple[Entry, list[Remark]]:
    """The remarks are in order of place. The draft is new, so it never rests on what she has rejected."""
    remarks = [Remark(one.as_edit(), "own", place) for place, one in enumerate(papers.corrections)]
    remarks += [
        Remark(findings.as_found(one), one["state"], one["id"])
        for one in papers.findings
        if one["state"] != "covered"
    ]
    remarks.sort(key=lambda remark: (remark.found.start, remark.found.end))
    edits = [one.found for one in remarks if one.stands and isinstance(one.found, Edit)]
    praised = [one.found for one in remarks if one.stands and isinstance(one.found, Praise)]
    essay, text = Essay(papers.source, papers.text, papers.prompt), papers.text
    praise, vocabulary = unspoiled(text, praised, edits), json.loads(papers.vocabulary or "null")
    notes = [one.as_edit() for one in papers.corrections if not one.type]
    errors = [edit for edit in edits if edit not in notes]
    comment = draft_comment(essay, errors, praise, vocabulary) if papers.checked else None
    entry = Entry.of(essay, feedback=Feedback(text, [], [], edits, text, praise, comment, vocabulary))
    return entry, [one for one in remarks if one.found in praise or one.found not in praised]
