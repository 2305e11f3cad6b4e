"""Turning a page, moving it within its essay, and giving it to another."""

from dataclasses import replace
from sqlite3 import Row

from clsi.files.essays.essay import Essay
from clsi.files.pictures.reading import turned
from clsi.files.pictures.records import Transcription
from clsi.messages import Message
from clsi.web.book import essays
from clsi.web.book.file import Db, revise, row, value
from clsi.web.book.pages import page_readings, pages_of, picture_of
from clsi.web.book.rereading import following
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import storable, stored_message


def one_page(db: Db, page_id: int) -> Row:
    return row(db, "SELECT id, essay, name, turns, text, transcription FROM page WHERE id = ?", page_id)


def handwritten(db: Db, assignment: int) -> set[int]:
    query = "SELECT essay FROM page JOIN essay ON essay.id = essay WHERE assignment = ?"
    return {essay for (essay,) in db.execute(query, [assignment])}


def turn_page(db: Db, page: Row, quarters: int) -> None:
    read = Transcription.from_json(page["transcription"])
    characters = tuple(one and one._replace(box=one.box.turned(quarters)) for one in read.characters)
    left_out = tuple(line._replace(box=line.box.turned(quarters)) for line in read.left_out)
    db.execute(
        "UPDATE page SET jpeg = ?, transcription = ?, turns = turns + 1, width = height, height = width"
        " WHERE id = ?",
        [
            turned(picture_of(db, page["id"]), quarters).jpeg,
            replace(read, characters=characters, left_out=left_out).to_json(),
            page["id"],
        ],
    )


def is_poorly_read(db: Db, page: Row) -> bool:
    """So poorly, and with so little of her work on it, that a new reading could lose nothing."""
    read = Transcription.from_json(page["transcription"])
    is_hers = value(db, "SELECT 1 FROM own_finding WHERE essay = ?", page["essay"])
    return not (page["text"] and read.is_legible) and not is_hers


def reread_page(db: Db, page: Row, essay: Essay) -> None:
    """`essay` is a new reading of this one page. It is taken if plainly more of it is sure."""
    [(text, new)], old = page_readings(essay), Transcription.from_json(page["transcription"])
    if _sure(new) <= 1.5 * _sure(old):
        return
    queries = tuple(query for query in old.queries if query != ("unread", page["name"]))
    with following(db, page["essay"]):
        db.execute("DELETE FROM reading WHERE page = ?", [page["id"]])
        for one in pages_of(db, page["essay"]):
            own, read = (
                (text, new)
                if one["id"] == page["id"]
                else (one["text"], Transcription.from_json(one["transcription"]))
            )
            stored = storable(replace(read, queries=queries).to_json())
            db.execute("UPDATE page SET text = ?, transcription = ? WHERE id = ?", [own, stored, one["id"]])


def _sure(read: Transcription) -> int:
    return sum(not one.unsure for one in read.characters if one)


def shift_page(db: Db, page: Row, by: int) -> None:
    order = [one["id"] for one in pages_of(db, page["essay"])]
    place = order.index(page["id"])
    order.insert(max(place + by, 0), order.pop(place))
    with following(db, page["essay"]):
        db.executemany("UPDATE page SET position = ? WHERE id = ?", enumerate(order))


def new_essay(db: Db, page: Row, pupil_id: int | None) -> int:
    """An empty one beside this page's, to give it to."""
    assignment = essays.one_essay(db, page["essay"])["assignment"]
    added = essays.add_essay(db, assignment, Essay(page["name"], "", id_is_ordinal=True), None)
    essays.give_to(db, added, pupil_id)
    return added


def give_page(db: Db, page: Row, essay_id: int) -> None:
    """It comes last there. An essay that is left with no page is deleted."""
    with following(db, page["essay"], essay_id):
        db.execute(
            "UPDATE page SET essay = ?1,"
            " position = (SELECT coalesce(max(position), 0) + 1 FROM page WHERE essay = ?1) WHERE id = ?2",
            [essay_id, page["id"]],
        )
    for essay in (page["essay"], essay_id):
        settle(db, essay)
        if not (left := pages_of(db, essay)):
            essays.delete_essay(db, essay)
        elif not any(one["text"] for one in left):
            problem = stored_message(Message("unreadable.no_writing", name=left[0]["name"]))
            db.execute("UPDATE essay SET problem = ? WHERE id = ?", [problem, essay])
            db.execute("DELETE FROM marking WHERE essay = ?", [essay])
    forget_suggestions(db)


def settle(db: Db, essay_id: int) -> None:
    """She has seen to its pages, so the queries about them go."""
    for page in pages_of(db, essay_id):
        settled = replace(Transcription.from_json(page["transcription"]), queries=())
        db.execute("UPDATE page SET transcription = ? WHERE id = ?", [settled.to_json(), page["id"]])
    revise(db)
