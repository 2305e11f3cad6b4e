"""Assignments that are second drafts of others."""

from sqlite3 import Row

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.web.book import essays
from clsi.web.book.file import Db, value
from clsi.web.book.suggestions import forget_suggestions


def drafts_of(db: Db, assignment: int) -> list[int]:
    """All the assignments that are drafts of one essay with this one, from the first to the last."""
    firsts = dict(map(tuple, db.execute("SELECT id, first_draft FROM assignment WHERE first_draft NOT NULL")))
    seconds, chain = {first: second for second, first in firsts.items()}, [assignment]
    while (earlier := firsts.get(chain[0])) and earlier not in chain:
        chain.insert(0, earlier)
    while (later := seconds.get(chain[-1])) and later not in chain:
        chain.append(later)
    return chain


def possible_firsts(db: Db, task: Row) -> list[Row]:
    """The class's assignments that have no other second draft, and do not come after this one."""
    chain = drafts_of(db, task["id"])
    query = (
        "SELECT id, title, day FROM assignment WHERE class = ?1 AND id NOT IN"
        " (SELECT first_draft FROM assignment WHERE first_draft NOT NULL AND id != ?2)"
        " ORDER BY day DESC, id DESC"
    )
    rows = db.execute(query, [task["class"], task["id"]])
    return [one for one in rows if one["id"] not in chain[chain.index(task["id"]) :]]


def set_first_draft(db: Db, task: Row, first: int | None) -> None:
    if first is not None and first not in [one["id"] for one in possible_firsts(db, task)]:
        raise ClsiError(Message("drafts.not_possible"))
    db.execute("UPDATE assignment SET first_draft = ? WHERE id = ?", [first, task["id"]])
    forget_suggestions(db)


def second_draft_of(db: Db, assignment: int) -> int | None:
    return value(db, "SELECT id FROM assignment WHERE first_draft = ?", assignment)


def first_draft_of(db: Db, essay: Row) -> Row | None:
    """Its writer's essay in the earlier assignment. Of several, none is guessed."""
    query = "SELECT id FROM essay WHERE assignment = ? AND pupil = ? AND problem IS NULL"
    found = db.execute(query, [essay["first_draft"], essay["pupil"]]).fetchall()
    return essays.one_essay(db, found[0]["id"]) if len(found) == 1 else None
