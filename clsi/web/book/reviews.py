"""What the second reader said of each essay. Its edits are among the findings, as tentative ones."""

import hashlib
from sqlite3 import Row

from clsi.reader import READER
from clsi.web.book import essays
from clsi.web.book.file import Db, value
from clsi.web.book.texts import as_stored


def basis(essay: Row, writers: str, model: str | None) -> str:
    """A review stands while this stays the same."""
    asked = [essay["text"], essay["prompt"] or essay["title"], essay["rubric"], writers, model]
    return hashlib.sha256(as_stored(asked).encode()).hexdigest()


def unreviewed(db: Db, task: Row, model: str | None) -> tuple[list[Row], int]:
    """In the order in which she will mark them, less those that she has finished; and how many are done."""
    query = "SELECT essay, basis FROM review JOIN essay ON essay.id = essay WHERE assignment = ?"
    kept = dict(map(tuple, db.execute(query, [task["id"]])))
    rows = [one for one in essays.essays_of(db, task["id"]) if not one["problem"]]
    lacking = [one for one in rows if kept.get(one["id"]) != basis(one, task["writers"], model)]
    waiting = sorted((one for one in lacking if not one["finished"]), key=lambda one: one["rank"])
    return waiting, len(rows) - len(lacking)


def keep_review(db: Db, essay: Row, basis: str, content: str) -> None:
    """It replaces an earlier one, but for the edits that she has decided on."""
    db.execute("INSERT OR REPLACE INTO review VALUES (?, ?, ?)", [essay["id"], basis, content])
    db.execute(
        "DELETE FROM finding WHERE essay = ? AND source = ? AND decision IS NULL", [essay["id"], READER]
    )


def content_of(db: Db, essay_id: int) -> str:
    return value(db, "SELECT content FROM review WHERE essay = ?", essay_id) or ""
