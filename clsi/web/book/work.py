"""The teacher's work on an essay, as a set of named fields. An edit sets some of them, and so does an undo.

A new kind of work is a row in `FIELDS`. A field may be one of many, such as `decision/17`; the part after the
stroke is then its key. A value is JSON, and None is a field that is not set.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Row
from typing import Annotated, Any, Literal

from pydantic import BaseModel, FiniteFloat, NonNegativeFloat, NonNegativeInt, StringConstraints, TypeAdapter

from clsi.errors import ClsiError
from clsi.feedback.results import TYPES
from clsi.marking.decisions import OwnEdit, own_finding_at
from clsi.messages import Message
from clsi.web.book import findings
from clsi.web.book.assignments import one_assignment, require_in_range
from clsi.web.book.file import Db, revise
from clsi.web.book.pages import pages_of, readings_of
from clsi.web.book.rereading import LONGEST_READING, write_reading
from clsi.web.book.texts import as_stored

LONGEST_COMMENT = 5_000

Text = Annotated[str, StringConstraints(max_length=LONGEST_COMMENT)]
Reread = Annotated[str, StringConstraints(max_length=LONGEST_READING, pattern=r"^[^\x00]*$")]


@dataclass(frozen=True)
class Field:
    """Without `read` and `write`, its value is kept in the table `work`, and needs no SQL."""

    shape: Any  # a type, against which pydantic checks what the page sends
    read: Callable[[Db, Row], dict[str, Any]] | None = None  # the essay's values, by key
    write: Callable[[Db, Row, str, Any], None] | None = None  # a key and a value; ClsiError refuses the edit
    contested: bool = True  # if two tabs set it, she is shown both values; otherwise the later one stands
    redrafts: bool = False  # the drafted comment rests on it

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.shape | None)


class Mark(BaseModel):
    points: FiniteFloat
    taken: bool = False  # it is the machine's suggestion
    summed: bool = False  # it is the page's sum of the traits, which the book works out again


class Own(BaseModel):
    role: Literal["correction", "note", "praise"]
    start: NonNegativeInt
    end: NonNegativeInt
    found: str  # the essay's words there, in case its text has been put right since
    suggested: Text | None = None
    type: Literal["", *TYPES] = ""  # type: ignore[valid-type]
    note: Text = ""


class Finished(BaseModel):
    """What the page showed when she finished the essay."""

    findings: list[int]
    drafted: bool


class Clash(BaseModel):
    """A value that was not set, because another tab had set the field first."""

    field: str
    value: Any


def _read_mark(db: Db, essay: Row) -> dict[str, Any]:
    return {} if essay["mark"] is None else {"": {"points": essay["mark"], "taken": bool(essay["taken"])}}


def write_mark(db: Db, essay: Row, _: str, mark: dict[str, Any] | None) -> None:
    points, taken = (mark["points"], mark["taken"]) if mark else (None, False)
    if points is not None:
        require_in_range(points, one_assignment(db, essay["assignment"]))
        if essay["mark"] is None:
            _record_forecast(db, essay)
    db.execute("UPDATE marking SET mark = ?, taken = ? WHERE essay = ?", [points, taken, essay["id"]])
    if (None if essay["taken"] else essay["mark"]) != (None if taken else points):
        revise(db)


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


def _write_comment(db: Db, essay: Row, _: str, comment: str | None) -> None:
    db.execute("UPDATE marking SET comment = ? WHERE essay = ?", [comment, essay["id"]])


def _read_decisions(db: Db, essay: Row) -> dict[str, Any]:
    decided = db.execute("SELECT id, decision FROM finding WHERE essay = ?", [essay["id"]])
    return {str(key): decision for key, decision in decided}


def _write_decision(db: Db, essay: Row, key: str, decision: str | None) -> None:
    """One that has been withdrawn since cannot be accepted, but to reject it does no harm."""
    update = "UPDATE finding SET decision = ? WHERE id = ? AND essay = ?"
    if not db.execute(update, [decision, key, essay["id"]]).rowcount and decision == "accepted":
        raise ClsiError(Message("book.finding_gone"))


def _read_own(db: Db, essay: Row) -> dict[str, Any]:
    own = findings.own_findings(db, essay["id"])
    return {key: one._asdict() | {"found": essay["text"][one.start : one.end]} for key, one in own.items()}


def _write_own(db: Db, essay: Row, key: str, sent: dict[str, Any] | None) -> None:
    own = None
    if sent:
        own = own_finding_at(essay["text"], sent["found"], OwnEdit(*(sent[one] for one in OwnEdit._fields)))
    findings.set_own_finding(db, essay["id"], key, own)


FIELDS: dict[str, Field] = {
    "mark": Field(Mark, _read_mark, write_mark),
    "comment": Field(Text, lambda _, essay: {"": essay["comment"]}, _write_comment),
    "decision": Field(
        Literal["accepted", "rejected", "replaced"], _read_decisions, _write_decision, redrafts=True
    ),
    "own": Field(Own, _read_own, _write_own, redrafts=True),
    "opened": Field(bool, contested=False),  # she has had its drafted comment before her
    "finished": Field(Finished, contested=False, redrafts=True),
    "dismissed": Field(list[Text], contested=False),  # the doubts about it that she has dismissed
    "trait": Field(NonNegativeFloat),  # by its name in the rubric
    "waived": Field(bool),  # by a deduction's code
    "starred": Field(bool, contested=False),  # the essay, for the lesson
    "star": Field(bool, contested=False),  # by the key of a praise
    "reading": Field(
        Reread, lambda db, essay: readings_of(db, essay["id"]), write_reading
    ),  # by a spot's key
    "clash": Field(Clash, contested=False),
}


def work_on(db: Db, essay: Row) -> dict[str, Any]:
    """Every field that is set."""
    kept = db.execute("SELECT field, value FROM work WHERE essay = ? AND value NOT NULL", [essay["id"]])
    work = {name: json.loads(value) for name, value in kept}
    for kind, field in FIELDS.items():
        values = field.read(db, essay) if field.read else {}
        work |= {f"{kind}/{key}" if key else kind: one for key, one in values.items() if one is not None}
    return work


def versions_of(db: Db, essay_id: int) -> dict[str, str | None]:
    return dict(map(tuple, db.execute("SELECT field, version FROM work WHERE essay = ?", [essay_id])))


def kept_in(db: Db, assignment: int, field: str) -> dict[int, Any]:
    """By essay: the values of a field that has no place of its own. `field` may end in `*`."""
    query = "SELECT essay, value FROM work JOIN marking USING (essay) WHERE assignment = ? AND field GLOB ?"
    return {essay: json.loads(value) for essay, value in db.execute(query, [assignment, field]) if value}


def set_field(db: Db, essay: Row, name: str, value: Any, version: str | None) -> None:
    kind, _, key = name.partition("/")
    if write := FIELDS[kind].write:
        write(db, essay, key, value)
    if essay["rubric"] and kind in ("trait", "waived", "decision", "own"):  # a suggestion rests on these
        revise(db)
    if kind == "dismissed" and pages_of(db, essay["id"]):  # a query about them withholds its suggestion
        revise(db)
    kept = None if write or value is None else as_stored(value)
    db.execute(
        "INSERT INTO work VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (essay, field) DO UPDATE SET version = ?3, value = ?4",
        [essay["id"], name, version, kept],
    )
