"""Classes and their pupils."""

from collections import Counter
from collections.abc import Sequence
from sqlite3 import Row

from clsi.errors import ClsiError
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.web.book.file import Db, revise, row, value
from clsi.web.book.suggestions import forget_suggestions

ROSTER_ORDER = (
    "pupil.id IS NULL, pupil.place IS NULL, pupil.place, length(pupil.number), pupil.number, pupil.id"
)


def classes(db: Db) -> list[Row]:
    """The one with the latest assignment first."""
    latest = "SELECT max(id) FROM assignment WHERE class = class.id"
    return db.execute(f"SELECT * FROM class ORDER BY ({latest}) DESC, id DESC").fetchall()


def one_class(db: Db, class_id: int) -> Row:
    return row(db, "SELECT * FROM class WHERE id = ?", class_id)


def class_named(db: Db, name: str) -> int:
    """It is made if need be."""
    db.execute("INSERT OR IGNORE INTO class (name) VALUES (?)", [name])
    return class_called(db, name) or 0


def class_called(db: Db, name: str) -> int | None:
    return value(db, "SELECT id FROM class WHERE name = ?", name)


def rename_class(db: Db, class_id: int, name: str) -> None:
    if value(db, "SELECT id FROM class WHERE name = ? AND id != ?", name, class_id):
        raise ClsiError(Message("book.class_exists", name=name))
    db.execute("UPDATE class SET name = ? WHERE id = ?", [name, class_id])


def delete_class(db: Db, class_id: int) -> None:
    db.execute("DELETE FROM class WHERE id = ?", [class_id])
    forget_suggestions(db)


def set_roster_digest(db: Db, class_id: int, digest: str) -> None:
    db.execute("UPDATE class SET digest = ? WHERE id = ?", [digest, class_id])


def pupils_of(db: Db, class_id: int) -> list[Row]:
    return db.execute(f"SELECT * FROM pupil WHERE class = ? ORDER BY {ROSTER_ORDER}", [class_id]).fetchall()


def roster_of(db: Db, class_id: int) -> dict[Pupil, int]:
    return {as_pupil(one): one["id"] for one in pupils_of(db, class_id) if one["status"] == "listed"}


def choice_of(db: Db, class_id: int) -> dict[Pupil, int]:
    """Those to whom an essay can be given: anyone who is or was on the roster, or with no roster, anyone."""
    known = pupils_of(db, class_id)
    return {as_pupil(one): one["id"] for one in [p for p in known if p["status"] != "unlisted"] or known}


def one_pupil(db: Db, pupil_id: int) -> Row:
    return row(db, "SELECT * FROM pupil WHERE id = ?", pupil_id)


def as_pupil(one: Row) -> Pupil:
    return Pupil(one["number"], one["name"])


def pupil_called(db: Db, class_id: int, pupil: Pupil) -> int:
    """A new one is unlisted."""
    known = value(db, "SELECT id FROM pupil WHERE class = ? AND number = ? AND name = ?", class_id, *pupil)
    insert = "INSERT INTO pupil (class, number, name, status) VALUES (?, ?, ?, 'unlisted')"
    return known or db.execute(insert, [class_id, *pupil]).lastrowid or 0


def enrol(db: Db, class_id: int, pupil: Pupil) -> int:
    """At the end of the roster."""
    pupil_id = pupil_called(db, class_id, pupil)
    last = value(db, "SELECT max(place) FROM pupil WHERE class = ?", class_id) or 0
    update = "UPDATE pupil SET status = 'listed', place = coalesce(place, ?) WHERE id = ?"
    db.execute(update, [last + 1, pupil_id])
    return pupil_id


def add_pupil(db: Db, class_id: int, pupil: Pupil) -> int:
    """If the class has no roster, those who are known from their essays become one."""
    known = pupils_of(db, class_id)
    if pupil in roster_of(db, class_id):
        raise ClsiError(Message("book.pupil_exists", name=pupil.label))
    if all(one["status"] == "unlisted" for one in known):
        set_roster(db, class_id, list(map(as_pupil, known)))
    return enrol(db, class_id, pupil)


def unlist(db: Db, pupil_id: int) -> None:
    """One who has left the class keeps their essays."""
    db.execute("UPDATE pupil SET status = 'former', place = NULL WHERE id = ?", [pupil_id])


def renumbered(known: Sequence[Pupil], roster: Sequence[Pupil]) -> dict[Pupil, Pupil]:
    """A pupil whose name is nobody else's, before or now, may get a new number."""
    before, now = Counter(one.name for one in known), Counter(one.name for one in roster)
    new = {one.name: one for one in roster if one.name and before[one.name] == now[one.name] == 1}
    return {one: new[one.name] for one in known if new.get(one.name, one) != one}


def set_roster(db: Db, class_id: int, roster: Sequence[Pupil]) -> None:
    """Those who have left keep their essays."""
    for number, name in renumbered(list(map(as_pupil, pupils_of(db, class_id))), roster).values():
        db.execute("UPDATE pupil SET number = ? WHERE class = ? AND name = ?", [number, class_id, name])
    db.execute(
        "UPDATE pupil SET status = 'former', place = NULL WHERE class = ? AND status = 'listed'", [class_id]
    )
    for pupil in roster:
        enrol(db, class_id, pupil)


def rename_pupil(db: Db, pupil_id: int, pupil: Pupil) -> None:
    found = one_pupil(db, pupil_id)
    if any(as_pupil(one) == pupil and one["id"] != pupil_id for one in pupils_of(db, found["class"])):
        raise ClsiError(Message("book.pupil_exists", name=pupil.label))
    db.execute("UPDATE pupil SET number = ?, name = ? WHERE id = ?", [*pupil, pupil_id])
    revise(db)


def merge_pupils(db: Db, gone: int, kept: int) -> None:
    """Two names in one class for the same pupil."""
    one, other = one_pupil(db, gone), one_pupil(db, kept)
    db.execute("UPDATE essay SET pupil = ? WHERE pupil = ?", [kept, gone])
    db.execute(
        "INSERT OR IGNORE INTO enrolment SELECT assignment, ? FROM enrolment WHERE pupil = ?", [kept, gone]
    )
    if one["status"] == "listed" != other["status"]:
        db.execute("UPDATE pupil SET status = 'listed', place = ? WHERE id = ?", [one["place"], kept])
    delete_pupil(db, gone)


def delete_pupil(db: Db, pupil_id: int) -> None:
    db.execute("DELETE FROM pupil WHERE id = ?", [pupil_id])
    forget_suggestions(db)
    tidy(db)


def tidy(db: Db) -> None:
    """Nobody is kept who is on no roster and in no assignment, and no class that has nothing."""
    used = "SELECT pupil FROM essay WHERE pupil UNION SELECT pupil FROM enrolment"
    db.execute(f"DELETE FROM pupil WHERE status != 'listed' AND id NOT IN ({used})")
    db.execute(
        "DELETE FROM class WHERE id NOT IN (SELECT class FROM pupil UNION SELECT class FROM assignment)"
    )
