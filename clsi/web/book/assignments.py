"""Assignments, and who is enrolled in each."""

from sqlite3 import Row
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.marking.rubrics.rubric import Rubric
from clsi.messages import Message
from clsi.web.book.file import Conflict, Db, revise, row, value
from clsi.web.book.pupils import ROSTER_ORDER, tidy
from clsi.web.book.rubrics import set_rubric
from clsi.web.book.suggestions import forget_suggestions

_WITH_CLASS = "SELECT assignment.*, class.name AS class_name FROM assignment JOIN class ON class.id = class"


class Particulars(NamedTuple):
    title: str
    day: str
    low: float
    high: float | None
    writers: str
    rubric: Rubric | None = None  # of a new assignment


def add_assignment(db: Db, class_id: int, particulars: Particulars) -> int:
    insert = "INSERT INTO assignment (class, title, day, low, high, writers) VALUES (?, ?, ?, ?, ?, ?)"
    assignment = db.execute(insert, [class_id, *particulars[:5]]).lastrowid or 0
    set_rubric(db, assignment, particulars.rubric)
    enrol_class(db, assignment)
    return assignment


def one_assignment(db: Db, assignment: int) -> Row:
    return row(db, f"{_WITH_CLASS} WHERE assignment.id = ?", assignment)


def all_assignments(db: Db) -> list[Row]:
    """The earliest first."""
    return db.execute(f"{_WITH_CLASS} ORDER BY day, assignment.id").fetchall()


def tally(db: Db, assignment: int) -> Row:
    counts = "count(*) AS essays, count(mark) AS marked, coalesce(sum(taken), 0) AS taken, avg(mark) AS mean"
    return row(db, f"SELECT {counts} FROM marking WHERE assignment = ?", assignment)


def require_in_range(mark: float, task: Row) -> None:
    low, high = task["low"], task["high"]
    if high is None:
        raise ClsiError(Message("book.no_full_mark"))
    if not low <= mark <= high:
        raise ClsiError(Message("book.mark_outside", mark=mark, low=low, high=high))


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
        [*new[:5], assignment],
    )
    if (old["low"], old["high"]) != (new.low, new.high):
        db.execute("UPDATE marking SET foreseen = NULL, average = NULL WHERE assignment = ?", [assignment])
        forget_suggestions(db)
    revise(db)


def check_again(db: Db, assignment: int) -> None:
    """Those of its essays that she has not worked on."""
    untouched = (
        "SELECT essay FROM marking WHERE assignment = ? AND NOT EXISTS (SELECT 1 FROM finding"
        " WHERE essay = marking.essay AND decision NOT NULL) AND NOT EXISTS (SELECT 1 FROM work"
        " WHERE essay = marking.essay AND field != 'opened')"
    )
    db.execute(f"DELETE FROM finding WHERE essay IN ({untouched})", [assignment])
    db.execute(f"DELETE FROM review WHERE essay IN ({untouched})", [assignment])
    db.execute(f"UPDATE essay SET checked = 0 WHERE id IN ({untouched})", [assignment])


def set_essays_digest(db: Db, assignment: int, digest: str) -> None:
    db.execute("UPDATE assignment SET digest = ? WHERE id = ?", [digest, assignment])


def set_class(db: Db, assignment: int, class_id: int) -> None:
    """Its essays are then nobody's."""
    db.execute("UPDATE assignment SET class = ? WHERE id = ?", [class_id, assignment])
    db.execute("UPDATE essay SET pupil = NULL WHERE assignment = ?", [assignment])
    enrol_class(db, assignment)
    forget_suggestions(db)


def delete_assignment(db: Db, assignment: int) -> None:
    db.execute("DELETE FROM assignment WHERE id = ?", [assignment])
    forget_suggestions(db)
    tidy(db)


def enrol_class(db: Db, assignment: int) -> None:
    """Those who are on the class's roster now, and nobody else."""
    own = "class = (SELECT class FROM assignment WHERE id = ?1)"
    listed = f"SELECT id FROM pupil WHERE {own} AND status = 'listed'"
    db.execute(f"DELETE FROM enrolment WHERE assignment = ?1 AND pupil NOT IN ({listed})", [assignment])
    db.execute(f"INSERT OR IGNORE INTO enrolment SELECT ?1, id FROM ({listed})", [assignment])


def enrol_unless_settled(db: Db, assignment: int) -> None:
    """With a new roster. An assignment that has both pupils and essays keeps the class as it was then."""
    query = "SELECT 1 FROM enrolment JOIN essay USING (assignment) WHERE assignment = ?"
    if not value(db, query, assignment):
        enrol_class(db, assignment)


def set_enrolled(db: Db, assignment: int, pupil_id: int, is_enrolled: bool) -> None:
    if is_enrolled:
        db.execute("INSERT OR IGNORE INTO enrolment VALUES (?, ?)", [assignment, pupil_id])
    else:
        db.execute("DELETE FROM enrolment WHERE assignment = ? AND pupil = ?", [assignment, pupil_id])


def enrolled(db: Db, assignment: int) -> list[Row]:
    """In roster order, with anyone else who has handed it in. `handed_in` tells who has."""
    query = f"""
        SELECT pupil.*, EXISTS (SELECT 1 FROM essay WHERE assignment = ?1 AND pupil = pupil.id) AS handed_in
        FROM pupil WHERE id IN (
            SELECT pupil FROM enrolment WHERE assignment = ?1
            UNION SELECT pupil FROM essay WHERE assignment = ?1)
        ORDER BY {ROSTER_ORDER}
    """
    return db.execute(query, [assignment]).fetchall()
