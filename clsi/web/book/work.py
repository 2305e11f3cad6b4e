"""The teacher's work on one essay. It is read and saved whole, so that undoing is saving an earlier one."""

from sqlite3 import Row
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.marking.decisions import OwnEdit
from clsi.messages import Message
from clsi.web.book.assignments import one_assignment
from clsi.web.book.essays import one_essay
from clsi.web.book.file import Conflict, Db, revise
from clsi.web.book.findings import corrections_of

DECISIONS = ("accepted", "rejected", "replaced")


class Work(NamedTuple):
    mark: float | None
    taken: bool  # the mark is the machine's suggestion
    comment: str | None  # None while the draft stands
    decisions: dict[int, str]  # by finding
    corrections: list[OwnEdit]


def work_on(db: Db, essay: Row) -> Work:
    decided = db.execute(
        "SELECT id, decision FROM finding WHERE essay = ? AND decision NOT NULL", [essay["id"]]
    )
    own = corrections_of(db, essay["id"])
    return Work(essay["mark"], bool(essay["taken"]), essay["comment"], dict(map(tuple, decided)), own)


def save_work(db: Db, essay_id: int, version: int, work: Work) -> None:
    """`version` is that of the work which this replaces."""
    essay = one_essay(db, essay_id)
    if essay["version"] != version:
        raise Conflict
    if work.mark is not None:
        _require_in_range(work.mark, one_assignment(db, essay["assignment"]))
        if essay["mark"] is None:
            _record_forecast(db, essay)
    taken = work.taken and work.mark is not None
    db.execute(
        "UPDATE marking SET mark = ?, taken = ?, comment = ?, version = version + 1, saved = datetime('now')"
        " WHERE essay = ?",
        [work.mark, taken, work.comment, essay_id],
    )
    db.execute("UPDATE finding SET decision = NULL WHERE essay = ? AND decision NOT NULL", [essay_id])
    db.executemany(
        "UPDATE finding SET decision = ? WHERE id = ? AND essay = ?",
        [(decision, finding, essay_id) for finding, decision in work.decisions.items()],
    )
    db.execute("DELETE FROM correction WHERE essay = ?", [essay_id])
    db.executemany(
        "INSERT INTO correction (essay, start, stop, suggested, type, note) VALUES (?, ?, ?, ?, ?, ?)",
        [(essay_id, *own) for own in work.corrections],
    )
    if (None if essay["taken"] else essay["mark"]) != (None if taken else work.mark):
        revise(db)


def _require_in_range(mark: float, assignment: Row) -> None:
    low, high = assignment["low"], assignment["high"]
    if high is None:
        raise ClsiError(Message("book.no_full_mark"))
    if not low <= mark <= high:
        raise ClsiError(Message("book.mark_outside", mark=mark, low=low, high=high))


def _record_forecast(db: Db, essay: Row) -> None:
    """For the track record. Only the first counts, and only if the model never knew this essay's mark."""
    db.execute(
        "UPDATE marking SET (foreseen, average) = ("
        "   SELECT score, fit.average FROM suggestion, fit"
        "   WHERE suggestion.essay = :essay AND unseen AND fit.assignment = :assignment)"
        " WHERE essay = :essay AND foreseen IS NULL",
        {"essay": essay["id"], "assignment": essay["assignment"]},
    )


def forecasts(db: Db, assignment: int) -> list[Row]:
    """Her own marks, each with the suggestion and the plain average that stood before it."""
    return db.execute(
        "SELECT mark, foreseen, average FROM marking"
        " WHERE assignment = ? AND mark NOT NULL AND NOT taken AND foreseen NOT NULL",
        [assignment],
    ).fetchall()
