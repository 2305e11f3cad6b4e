"""Assignments."""

from sqlite3 import Row
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.web.book.file import Conflict, Db, revise, row, value
from clsi.web.book.pupils import tidy
from clsi.web.book.suggestions import forget_suggestions

_WITH_CLASS = "SELECT assignment.*, class.name AS class_name FROM assignment JOIN class ON class.id = class"


class Particulars(NamedTuple):
    title: str
    day: str
    low: float
    high: float | None
    writers: str


def add_assignment(db: Db, class_id: int, particulars: Particulars) -> int:
    insert = "INSERT INTO assignment (class, title, day, low, high, writers) VALUES (?, ?, ?, ?, ?, ?)"
    return db.execute(insert, [class_id, *particulars]).lastrowid or 0


def one_assignment(db: Db, assignment: int) -> Row:
    return row(db, f"{_WITH_CLASS} WHERE assignment.id = ?", assignment)


def all_assignments(db: Db) -> list[Row]:
    """The earliest first."""
    return db.execute(f"{_WITH_CLASS} ORDER BY day, assignment.id").fetchall()


def tally(db: Db, assignment: int) -> Row:
    counts = "count(*) AS essays, count(mark) AS marked, coalesce(sum(taken), 0) AS taken, avg(mark) AS mean"
    return row(db, f"SELECT {counts} FROM marking WHERE assignment = ?", assignment)


def change_assignment(db: Db, assignment: int, version: int, new: Particulars) -> None:
    """Marks are never converted: a range that would leave one outside is refused."""
    old = one_assignment(db, assignment)
    if old["version"] != version:
        raise Conflict
    outside = "SELECT count(*) FROM marking WHERE assignment = ? AND mark NOT BETWEEN ? AND ?"
    if count := value(db, outside, assignment, new.low, new.high):
        raise ClsiError(Message("book.marks_outside", count=count, low=new.low, high=new.high))
    db.execute(
        "UPDATE assignment SET title = ?, day = ?, low = ?, high = ?, writers = ?, version = version + 1"
        " WHERE id = ?",
        [*new, assignment],
    )
    if (old["low"], old["high"]) != (new.low, new.high):
        db.execute("UPDATE marking SET foreseen = NULL, average = NULL WHERE assignment = ?", [assignment])
        forget_suggestions(db)
    if old["writers"] != new.writers:  # what she has not worked on is checked again
        untouched = "SELECT essay FROM marking WHERE assignment = ? AND version = 0"
        db.execute(f"DELETE FROM finding WHERE essay IN ({untouched})", [assignment])
        db.execute(f"UPDATE essay SET checked = 0 WHERE id IN ({untouched})", [assignment])
    revise(db)


def set_essays_digest(db: Db, assignment: int, digest: str) -> None:
    db.execute("UPDATE assignment SET digest = ? WHERE id = ?", [digest, assignment])


def delete_assignment(db: Db, assignment: int) -> None:
    db.execute("DELETE FROM assignment WHERE id = ?", [assignment])
    forget_suggestions(db)
    tidy(db)
