"""Essays: whose they are, and their order of marking."""

from sqlite3 import Row

from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.web.book.file import Db, revise, row, value
from clsi.web.book.pupils import ROSTER_ORDER, tidy
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import read_message, storable, stored_message

_ESSAYS = """
    SELECT essay.*, pupil.number AS pupil_number, pupil.name AS pupil_name, pupil.status,
        title, marking.version, mark, taken, comment, score, suggestion.low, suggestion.high, flags, reasons
    FROM essay JOIN assignment ON assignment.id = essay.assignment LEFT JOIN pupil ON pupil.id = essay.pupil
        LEFT JOIN marking ON marking.essay = essay.id LEFT JOIN suggestion ON suggestion.essay = essay.id
"""
_READABLE = "FROM essay INDEXED BY essay_in_order WHERE essay.assignment = ? AND problem IS NULL"
_UNMARKED = "(SELECT mark FROM marking WHERE marking.essay = essay.id) IS NULL"


def add_essay(db: Db, assignment: int, essay: Essay, mark: float | None) -> int:
    """It comes last in the order of marking."""
    rank = (value(db, f"SELECT max(rank) {_READABLE}", assignment) or 0) + 1
    texts = map(storable, (essay.id, *(essay.pupil or ("", "")), essay.text))
    prompt, problem = essay.prompt and storable(essay.prompt), essay.problem and stored_message(essay.problem)
    added = db.execute(
        "INSERT INTO essay (assignment, rank, length, prompt, problem, source, number, name, text)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [assignment, rank, sum(map(len, essay.text.split())), prompt, problem, *texts],
    ).lastrowid
    if not essay.problem:
        db.execute(
            "INSERT INTO marking (essay, assignment, mark) VALUES (?, ?, ?)", [added, assignment, mark]
        )
    revise(db)
    return added or 0


def one_essay(db: Db, essay_id: int) -> Row:
    return row(db, f"{_ESSAYS} WHERE essay.id = ?", essay_id)


def essays_of(db: Db, assignment: int) -> list[Row]:
    """In roster order."""
    query = f"{_ESSAYS} WHERE essay.assignment = ? ORDER BY {ROSTER_ORDER}, essay.id"
    return db.execute(query, [assignment]).fetchall()


def texts_of(db: Db, assignment: int) -> set[str]:
    return {one[0] for one in db.execute("SELECT text FROM essay WHERE assignment = ?", [assignment])}


def unclaimed(db: Db, class_id: int) -> list[Row]:
    """The class's essays whose writers have never been on its roster."""
    own = "assignment.class = ?"
    return db.execute(
        f"{_ESSAYS} WHERE {own} AND coalesce(status, 'unlisted') = 'unlisted'", [class_id]
    ).fetchall()


def any_listed(db: Db, class_id: int) -> bool:
    """Whether anyone on the class's roster has an essay."""
    query = "SELECT 1 FROM pupil JOIN essay ON essay.pupil = pupil.id WHERE class = ? AND status = 'listed'"
    return bool(value(db, query, class_id))


def lessons(db: Db, assignment: int, most: int) -> list[Row]:
    """Essays with her own marks, by writers of the same kind: this assignment's, then the latest."""
    query = """
        SELECT essay.*, pupil.number AS pupil_number, pupil.name AS pupil_name, mark, title, low, high
        FROM essay JOIN marking ON marking.essay = essay.id
            JOIN assignment ON assignment.id = essay.assignment LEFT JOIN pupil ON pupil.id = essay.pupil
        WHERE essay.id IN (
            SELECT essay FROM marking JOIN assignment ON assignment.id = marking.assignment
            WHERE mark IS NOT NULL AND NOT taken AND high IS NOT NULL
                AND writers = (SELECT writers FROM assignment WHERE id = :own)
            ORDER BY assignment.id != :own, day DESC, essay DESC LIMIT :most)
        ORDER BY essay.id
    """
    return db.execute(query, {"own": assignment, "most": most}).fetchall()


def writer(essay: Row) -> Pupil | None:
    return Pupil(essay["pupil_number"], essay["pupil_name"]) if essay["pupil"] else None


def label(essay: Row) -> str:
    return pupil.label if (pupil := writer(essay)) else essay["source"]


def as_essay(essay: Row) -> Essay:
    """As it was handed in."""
    given = Pupil(essay["number"], essay["name"])
    problem = read_message(essay["problem"]) if essay["problem"] else None
    prompt, pupil = essay["prompt"] or essay["title"], given if any(given) else None
    return Essay(essay["source"], essay["text"], prompt, problem=problem, pupil=pupil)


def give_to(db: Db, essay_id: int, pupil_id: int | None) -> None:
    db.execute("UPDATE essay SET pupil = ? WHERE id = ?", [pupil_id, essay_id])
    revise(db)


def delete_essay(db: Db, essay_id: int) -> None:
    if not one_essay(db, essay_id)["problem"]:
        forget_suggestions(db)
    db.execute("DELETE FROM essay WHERE id = ?", [essay_id])
    tidy(db)


def set_order(db: Db, essay_ids: list[int]) -> None:
    db.executemany("UPDATE essay SET rank = ? WHERE id = ?", enumerate(essay_ids, 1))


def first_to_mark(db: Db, assignment: int) -> int | None:
    return value(db, f"SELECT id {_READABLE} AND {_UNMARKED} ORDER BY rank, id LIMIT 1", assignment)


def neighbours(db: Db, essay: Row) -> dict[str, int | None]:
    """In the order of marking: the one before, the one after, and the next that has no mark."""

    def first(condition: str, order: str = "rank, id") -> int | None:
        query = f"SELECT id {_READABLE} AND {condition} ORDER BY {order} LIMIT 1"
        return value(db, query, essay["assignment"], essay["rank"], essay["id"])

    before, after = "(rank, id) < (?, ?)", "(rank, id) > (?, ?)"
    return {
        "previous": first(before, "rank DESC, id DESC"),
        "next": first(after),
        "unmarked": first(f"{after} AND {_UNMARKED}") or first(f"{before} AND {_UNMARKED}"),
    }
