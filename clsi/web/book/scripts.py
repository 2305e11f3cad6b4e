"""An essay in the book, as a script: what the page shows, and what is handed back."""

import json
from dataclasses import replace
from sqlite3 import Row

from clsi.marking.comments import drafted, from_findings
from clsi.marking.drafts import revision_of
from clsi.marking.findings import CORRECTION
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.web.book import drafts, essays, findings, rubrics, suggestions
from clsi.web.book.file import Book, Db
from clsi.web.book.texts import read_message, stored_message


def script_of(db: Db, essay: Row) -> Script:
    """A finished essay has the draft that she left it with. Any other has a new one."""
    script = undrafted(db, essay)
    if first := drafts.first_draft_of(db, essay):
        given = undrafted(db, first)
        unsure = given.essay.unsure, script.essay.unsure
        rejected = [one for one in script.findings if one.decision == "rejected" and one.role == CORRECTION]
        revision = revision_of(
            given.text, first["mark"], given.edits, script.text, script.edits, *unsure, rejected
        )
        script = replace(script, revision=revision)
    return replace(script, draft=read_message(essay["draft"])) if essay["draft"] else drafted(script)


def handed_back(db: Db, essay: Row) -> Script:
    """A draft that she has never had before her does not go out."""
    script = script_of(db, essay)
    return script if essay["opened"] else replace(script, draft=None)


def keep_draft(db: Db, essay_id: int) -> None:
    """When she finishes an essay, and when she then changes its findings herself."""
    essay = essays.one_essay(db, essay_id)
    if essay["finished"]:
        was_drafted = json.loads(essay["finished"])["drafted"]
        _store_draft(db, essay_id, drafted(undrafted(db, essay)).draft if was_drafted else None)
    else:
        db.execute("UPDATE marking SET draft = NULL WHERE essay = ?", [essay_id])


def keep_format_1_drafts(book: Book) -> None:
    """The last step of its migration, which SQL cannot take. Only its finished essays have no draft."""
    query = "SELECT essay FROM marking JOIN work USING (essay) WHERE field = 'finished' AND value NOT NULL"
    with book.reading() as db:
        rows = [essays.one_essay(db, one) for (one,) in db.execute(f"{query} AND draft IS NULL")]
        kept = [from_findings(undrafted(db, one), True) if one["checked"] else None for one in rows]
    if rows:
        with book.writing() as db:
            for essay, draft in zip(rows, kept, strict=True):
                _store_draft(db, essay["id"], draft)


def _store_draft(db: Db, essay_id: int, draft: Message | None) -> None:
    stored = stored_message(draft or Message("common.plain", text=""))
    db.execute("UPDATE marking SET draft = ? WHERE essay = ?", [stored, essay_id])


def undrafted(db: Db, essay: Row) -> Script:
    stars = rubrics.keyed(db, essay["id"], "star")
    script = Script(
        replace(essays.as_read(db, essay), pupil=essays.writer(essay)),
        suggestions.flagged(essay["flags"]),
        essay["mark"],
        [
            replace(one, starred=bool(stars.get(str(one.key))))
            for one in findings.findings_of(db, essay["id"])
        ],
        checked=bool(essay["checked"]),
        vocabulary=json.loads(essay["vocabulary"] or "null"),
        own_comment=essay["comment"],
        starred=essay["starred"] == "true",
    )
    return rubrics.graded(db, essay, script)
