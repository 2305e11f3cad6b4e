"""Essays: whose they are, and their order of marking."""

import hashlib
from sqlite3 import Row
from typing import Any

from clsi.files.essays.essay import Essay
from clsi.files.tables.pupils import Pupil
from clsi.marking.script import Script
from clsi.web.book.file import Db, Gone, revise, row, value
from clsi.web.book.pages import add_pages, with_transcription
from clsi.web.book.pupils import ROSTER_ORDER, tidy
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import read_message, storable, stored_message

_ESSAYS = """
    SELECT essay.*, pupil.number AS pupil_number, pupil.name AS pupil_name, pupil.status,
        assignment.title, assignment.class, rubric, first_draft, marking.version, mark, taken, comment, draft,
        score, suggestion.low, suggestion.high, flags, reasons, traits,
        EXISTS (SELECT 1 FROM page WHERE page.essay = essay.id) AS is_handwritten,
        (SELECT value FROM work WHERE work.essay = essay.id AND field = 'opened') AS opened,
        (SELECT value FROM work WHERE work.essay = essay.id AND field = 'starred') AS starred,
        (SELECT value FROM work WHERE work.essay = essay.id AND field = 'finished') AS finished
    FROM essay JOIN assignment ON assignment.id = essay.assignment LEFT JOIN pupil ON pupil.id = essay.pupil
        LEFT JOIN marking ON marking.essay = essay.id LEFT JOIN suggestion ON suggestion.essay = essay.id
"""
_READABLE = "FROM essay INDEXED BY essay_in_order WHERE essay.assignment = ? AND problem IS NULL"
_AHEAD = 20
_UNMARKED = "(SELECT mark FROM marking WHERE marking.essay = essay.id) IS NULL"


def add_essay(db: Db, assignment: int, essay: Essay, mark: float | None) -> int:
    """It comes last in the order of marking."""
    script, (number, name) = Script(essay), essay.pupil or ("", "")
    texts = {"source": essay.id, "number": number, "name": name, "text": essay.text}
    texts |= {key: text for key, text in (("prompt", essay.prompt), ("own_title", script.title)) if text}
    cells = {key: storable(text) for key, text in texts.items()} | {
        "assignment": assignment,
        "rank": _last_rank(db, assignment) + 1,
        "length": script.length,
        "problem": essay.problem and stored_message(essay.problem),
        "digest": digest_of(essay),
        "is_ordinal": essay.id_is_ordinal,
    }
    insert = f"INSERT INTO essay ({', '.join(cells)}) VALUES ({', '.join('?' * len(cells))})"
    added = db.execute(insert, list(cells.values())).lastrowid
    if not essay.problem:
        db.execute(
            "INSERT INTO marking (essay, assignment, mark) VALUES (?, ?, ?)", [added, assignment, mark]
        )
    add_pages(db, added or 0, essay)
    revise(db)
    return added or 0


def _last_rank(db: Db, assignment: int) -> int:
    return value(db, f"SELECT max(rank) {_READABLE}", assignment) or 0


def digest_of(essay: Essay) -> str:
    """Equal for the same pictures, or the same words however they are laid out. Empty for neither."""
    handed_in = b"".join(page.jpeg for page in essay.pages)
    handed_in = handed_in or storable("".join(essay.text.split())).encode()
    return hashlib.sha256(handed_in).hexdigest() if handed_in else ""


def digest(essay: Row) -> str:
    return essay["digest"] or digest_of(Essay("", essay["text"]))


def readable_essay(db: Db, essay_id: int) -> Row:
    if (essay := one_essay(db, essay_id))["problem"]:
        raise Gone
    return essay


def one_essay(db: Db, essay_id: int) -> Row:
    return row(db, f"{_ESSAYS} WHERE essay.id = ?", essay_id)


def essays_of(db: Db, assignment: int) -> list[Row]:
    """In roster order."""
    query = f"{_ESSAYS} WHERE essay.assignment = ? ORDER BY {ROSTER_ORDER}, essay.id"
    return db.execute(query, [assignment]).fetchall()


def digests_of(db: Db, assignment: int) -> set[str]:
    query = "SELECT digest, iif(digest IS NULL, text, '') AS text FROM essay WHERE assignment = ?"
    return set(map(digest, db.execute(query, [assignment]))) - {""}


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
        SELECT essay.*, pupil.number AS pupil_number, pupil.name AS pupil_name, mark, title, low, high,
            rubric, (SELECT name FROM class WHERE id = assignment.class) AS class_name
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
    cells = {"title": essay["own_title"]} if essay["own_title"] else {}
    return Essay(essay["source"], essay["text"], prompt, cells, "", problem, bool(essay["is_ordinal"]), pupil)


def as_read(db: Db, essay: Row) -> Essay:
    """To be checked or scored: with what is still unsure in it, if it is handwritten."""
    return with_transcription(db, essay["id"], as_essay(essay))


def give_to(db: Db, essay_id: int, pupil_id: int | None) -> None:
    db.execute("UPDATE essay SET pupil = ? WHERE id = ?", [pupil_id, essay_id])
    revise(db)


def move_essay(db: Db, essay_id: int, assignment: int) -> None:
    """With all her work on it. In another class it is nobody's."""
    db.execute(
        "UPDATE essay SET assignment = ?1, rank = ?2, pupil = (SELECT pupil.id FROM pupil JOIN assignment"
        " USING (class) WHERE pupil.id = essay.pupil AND assignment.id = ?1) WHERE id = ?3",
        [assignment, _last_rank(db, assignment) + 1, essay_id],
    )
    update = "UPDATE marking SET assignment = ?, foreseen = NULL, average = NULL WHERE essay = ?"
    db.execute(update, [assignment, essay_id])
    forget_suggestions(db)


def delete_essay(db: Db, essay_id: int) -> None:
    if not one_essay(db, essay_id)["problem"]:
        forget_suggestions(db)
    db.execute("DELETE FROM essay WHERE id = ?", [essay_id])
    tidy(db)


def set_order(db: Db, essay_ids: list[int]) -> None:
    db.executemany("UPDATE essay SET rank = ? WHERE id = ?", enumerate(essay_ids, 1))


def first_to_mark(db: Db, assignment: int) -> int | None:
    return value(db, f"SELECT id {_READABLE} AND {_UNMARKED} ORDER BY rank, id LIMIT 1", assignment)


def neighbours(db: Db, essay: Row) -> dict[str, Any]:
    """In the order of marking: the one before, the one after, and the next few that have no mark.

    With those come their `versions`, by which the page can tell whether its own latest marks are in.
    """

    def first(condition: str, order: str = "rank, id", most: int = 1) -> list[Row]:
        version = "(SELECT version FROM marking WHERE marking.essay = essay.id)"
        query = f"SELECT id, {version} {_READABLE} AND {condition} ORDER BY {order} LIMIT {most}"
        return db.execute(query, [essay["assignment"], essay["rank"], essay["id"]]).fetchall()

    before, after = "(rank, id) < (?, ?)", "(rank, id) > (?, ?)"
    unmarked = [one for way in (after, before) for one in first(f"{way} AND {_UNMARKED}", most=_AHEAD)]
    return {
        "previous": next((one[0] for one in first(before, "rank DESC, id DESC")), None),
        "next": next((one[0] for one in first(after)), None),
        "unmarked": [one[0] for one in unmarked],
        "versions": dict(map(tuple, unmarked)),
    }
