"""With `--encoder`: a second, slower check of the essays that she has yet to finish, a few at a time."""

import functools
from dataclasses import replace
from pathlib import Path
from sqlite3 import Row

from clsi.encoders.cache import keeping_nothing
from clsi.feedback.checker import Checker
from clsi.feedback.finders import ADVISERS, FINDERS
from clsi.marking import pipeline
from clsi.marking.findings import CORRECTION
from clsi.marking.script import Script
from clsi.web.book import essays, findings
from clsi.web.book.assignments import one_assignment
from clsi.web.book.file import Book, Db
from clsi.web.book.recurring import offer_again
from clsi.wfst.files import open_lm

_AT_ONCE = 5  # essays: a new mark waits for no more than these before it is learned from
_CHECKED, _REREAD = 1, 2  # the values of `essay.checked`
# The newest assignment's first, in her order of marking.
_WAITING = f"""
    SELECT id, assignment FROM essay WHERE checked = {_CHECKED} AND problem IS NULL AND NOT EXISTS (
        SELECT 1 FROM work WHERE work.essay = essay.id AND field = 'finished' AND value NOT NULL
    ) ORDER BY assignment DESC, rank LIMIT {_AT_ONCE}
"""


@functools.lru_cache(1)
def _checker(lm: Path | None, writers: str, encoder: str) -> Checker:
    return Checker(open_lm(lm), jobs=1, writers=writers, encoder=encoder)


def reread(book: Book, lm: Path | None, encoder: str) -> bool:
    """Whether there were any."""
    with book.reading() as db:
        if not (waiting := db.execute(_WAITING).fetchall()):
            return False
        task = one_assignment(db, waiting[0]["assignment"])
        rows = [essays.one_essay(db, one["id"]) for one in waiting if one["assignment"] == task["id"]]
        read = [Script(essays.as_read(db, one)) for one in rows]
    with keeping_nothing():  # so that to delete an essay from the book leaves nothing of it
        scripts = list(pipeline.checked(_checker(lm, task["writers"], encoder), read))
    with book.writing() as db:
        if one_assignment(db, task["id"])["writers"] == task["writers"]:
            for one, script in zip(rows, scripts, strict=True):
                _take_findings(db, one, script)
            offer_again(db, task["id"])
    return True


def _take_findings(db: Db, essay: Row, script: Script) -> None:
    """They replace the first check's corrections. In an essay that she has opened, they are only offered."""
    update = "UPDATE essay SET checked = ? WHERE id = ? AND text = ? AND checked = ?"
    if not db.execute(update, [_REREAD, essay["id"], essay["text"], _CHECKED]).rowcount:
        return
    opened = bool(db.execute("SELECT 1 FROM work WHERE essay = ?", [essay["id"]]).fetchone())
    if not opened:
        query = "DELETE FROM finding WHERE essay = ? AND role = ? AND source = ? AND decision IS NULL"
        db.executemany(query, [(essay["id"], CORRECTION, source) for source in FINDERS.keys() - ADVISERS])
    known = [one for one in findings.findings_of(db, essay["id"]) if one.role == CORRECTION]
    for found in script.findings:
        if found.role == CORRECTION and not (opened and any(map(found.overlaps, known))):
            findings.add_finding(db, essay, replace(found, tentative=found.tentative or opened))
