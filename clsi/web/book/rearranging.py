"""Turning a page, moving it within its essay, and giving it to another."""

from dataclasses import replace
from sqlite3 import Row

from clsi.files.essays.essay import Essay
from clsi.files.pictures.reading import turned
from clsi.files.pictures.records import Transcription
from clsi.messages import Message
from clsi.web.book import essays
from clsi.web.book.file import Db, revise, row
from clsi.web.book.pages import pages_of, picture_of
from clsi.web.book.rereading import following
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import stored_message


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
