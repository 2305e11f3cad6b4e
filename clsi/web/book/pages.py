"""The pages of handwritten essays. Each keeps the text that was read from it, and her corrections of that.

An essay's text is made from its pages, in their order. So a page can be moved with all that is on it.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from sqlite3 import Row
from typing import NamedTuple

from clsi.files.essays.essay import Essay
from clsi.files.pictures.reading import opened
from clsi.files.pictures.records import Page, Transcription, Written
from clsi.web.book.file import Db, row, value
from clsi.web.book.texts import storable


class Spot(NamedTuple):
    """One character as it was read. `text` is what now stands for it, from `start` in the essay's text."""

    key: str  # the page's id and the character's offset in it, as in "12.345"
    read: str
    written: Written | None
    text: str
    start: int
    is_settled: bool  # she has said what it is


def page_readings(essay: Essay) -> Iterator[tuple[str, Transcription]]:
    """The part of its text that is on each page, and where that lies."""
    whole = essay.transcription or Transcription(())
    owners: list[int] = []  # a line break belongs with the paragraph that it begins
    for written in reversed(whole.characters):
        owners.append(written.box.page if written else owners[-1])
    owners.reverse()
    for number in range(len(essay.pages)):
        places = [at for at, owner in enumerate(owners) if owner == number]
        text, characters = "".join(essay.text[at] for at in places), [whole.characters[at] for at in places]
        if places[:1] == [0] and not whole.starts_midway:
            text, characters = f"\n{text}", [None, *characters]
        left_out = tuple(line for line in whole.left_out if line.box.page == number)
        yield text, Transcription(tuple(characters), left_out, whole.signature, whole.queries)


def add_pages(db: Db, essay_id: int, essay: Essay) -> None:
    for number, (page, (text, read)) in enumerate(zip(essay.pages, page_readings(essay), strict=True)):
        if page.jpeg:
            name, stored = storable(page.name), storable(read.to_json())
            db.execute(
                "INSERT INTO page (essay, position, name, width, height, text, transcription, jpeg)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [essay_id, number, name, *opened(page).size, text, stored, page.jpeg],
            )


def pages_of(db: Db, essay_id: int) -> list[Row]:
    """In order, without their pictures."""
    columns = "id, essay, name, width, height, turns, text, transcription"
    return db.execute(
        f"SELECT {columns} FROM page WHERE essay = ? ORDER BY position, id", [essay_id]
    ).fetchall()


def picture_of(db: Db, page_id: int) -> Page:
    return Page(*row(db, "SELECT name, jpeg FROM page WHERE id = ?", page_id))


def readings_of(db: Db, essay_id: int) -> dict[str, str]:
    """What she says is written, by the key of each spot that she has looked at."""
    query = (
        "SELECT page || '.' || place, reading.text FROM reading JOIN page ON page.id = page WHERE essay = ?"
    )
    return dict(map(tuple, db.execute(query, [essay_id])))


def spots_of(db: Db, essay_id: int) -> list[Spot]:
    return list(_spots(pages_of(db, essay_id), readings_of(db, essay_id)))


def _spots(pages: Sequence[Row], readings: dict[str, str]) -> Iterator[Spot]:
    start = 0
    for number, page in enumerate(pages):
        characters = Transcription.from_json(page["transcription"]).characters
        for place, (read, written) in enumerate(zip(page["text"], characters, strict=True)):
            key = f"{page['id']}.{place}"
            text = readings.get(key, read) if written or start else ""
            placed = written and written._replace(box=written.box._replace(page=number))
            yield Spot(key, read, placed, text, start, key in readings)
            start += len(text)


def with_transcription(db: Db, essay_id: int, essay: Essay) -> Essay:
    """If it is handwritten: with what is still unsure, and where each character lies."""
    if not (pages := pages_of(db, essay_id)):
        return essay
    characters = tuple(
        Written(spot.written.box) if spot.written and spot.is_settled else spot.written
        for spot in _spots(pages, readings_of(db, essay_id))
        for _ in spot.text
    )
    first = Transcription.from_json(pages[0]["transcription"])
    dismissed = value(db, "SELECT value FROM work WHERE essay = ? AND field = 'dismissed'", essay_id)
    queries = () if "pages_in_doubt" in json.loads(dismissed or "[]") else first.queries
    return replace(essay, transcription=Transcription(characters, (), first.signature, queries))


def with_pictures(db: Db, essay_id: int, essay: Essay) -> Essay:
    return replace(essay, pages=tuple(picture_of(db, page["id"]) for page in pages_of(db, essay_id)))
