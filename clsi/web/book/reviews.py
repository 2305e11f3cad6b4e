"""What the second reader said of each essay. Its edits are among the findings, as tentative ones."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from sqlite3 import Row

from clsi.files.essays.essay import Essay
from clsi.reader import READER, Rating
from clsi.web.book import essays
from clsi.web.book.file import Db, value
from clsi.web.book.texts import as_stored


@dataclass
class KeptRatings:
    """A `RatingSource` that asks nobody."""

    name: str
    by_question: dict[tuple[str, str], Rating]  # and by text

    def rate(self, essays: Sequence[Essay], question: str, count: int) -> Iterable[Rating | None]:
        return [self.by_question.get((question, essay.text)) for essay in essays]


def basis(essay: Row, writers: str, model: str | None) -> str:
    """A review stands while this stays the same."""
    asked = [essay["text"], essay["prompt"] or essay["title"], essay["rubric"], writers, model]
    return hashlib.sha256(as_stored(asked).encode()).hexdigest()


def unreviewed(db: Db, task: Row, model: str | None) -> tuple[list[Row], int]:
    """In the order in which she will mark them, the finished ones last; and how many are done."""
    query = "SELECT essay, basis FROM review JOIN essay ON essay.id = essay WHERE assignment = ?"
    kept = dict(map(tuple, db.execute(query, [task["id"]])))
    rows = [one for one in essays.essays_of(db, task["id"]) if not one["problem"]]
    lacking = [one for one in rows if kept.get(one["id"]) != basis(one, task["writers"], model)]
    return sorted(lacking, key=lambda one: (bool(one["finished"]), one["rank"])), len(rows) - len(lacking)


def keep_review(db: Db, essay: Row, basis: str, content: str) -> None:
    """It replaces an earlier one, but for the edits that she has decided on or finished with."""
    db.execute(
        "INSERT OR REPLACE INTO review (essay, basis, content) VALUES (?, ?, ?)",
        [essay["id"], basis, content],
    )
    if not essay["finished"]:
        db.execute(
            "DELETE FROM finding WHERE essay = ? AND source = ? AND decision IS NULL", [essay["id"], READER]
        )


def keep_rating(db: Db, essay_id: int, reader: str | None, question: str, rating: Rating) -> None:
    update = "UPDATE review SET reader = ?, question = ?, rating = ? WHERE essay = ?"
    db.execute(update, [reader, question, as_stored(rating), essay_id])


def ratings_for(db: Db, assignment: int) -> KeptRatings | None:
    """All the book's, from the language model that has rated most of this assignment."""
    rated = "FROM review JOIN essay ON essay.id = essay WHERE reader NOT NULL"
    query = f"SELECT reader {rated} AND assignment = ? GROUP BY reader ORDER BY count(*) DESC"
    if not (name := value(db, query, assignment)):
        return None
    rows = db.execute(f"SELECT question, text, rating {rated} AND reader = ?", [name])
    return KeptRatings(name, {(question, text): Rating(*json.loads(kept)) for question, text, kept in rows})


def content_of(db: Db, essay_id: int) -> str:
    return value(db, "SELECT content FROM review WHERE essay = ?", essay_id) or ""
