"""Putting a handwritten essay's text right. Findings keep to their characters, and it is checked again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from sqlite3 import Row

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.messages import Message
from clsi.web.book.file import Db, revise, value
from clsi.web.book.pages import Spot, spots_of

LONGEST_READING = 200  # characters for one that was read: enough for a line that was missed


def write_reading(db: Db, essay: Row, key: str, text: str | None) -> None:
    """None takes her word back."""
    if not any(spot.key == key for spot in spots_of(db, essay["id"])):
        raise ClsiError(Message("own_pages.moved"))
    with following(db, essay["id"]):
        db.execute("DELETE FROM reading WHERE page = ? AND place = ?", key.split("."))
        if text is not None:
            db.execute("INSERT INTO reading VALUES (?, ?, ?)", [*key.split("."), text])


def is_being_reread(db: Db, assignment: int) -> bool:
    """Whether every essay that waits to be checked has been checked before."""
    query = "SELECT 1 FROM essay WHERE assignment = ? AND NOT checked AND problem IS NULL AND NOT reread"
    return not value(db, query, assignment)


@contextmanager
def following(db: Db, *essay_ids: int) -> Iterator[None]:
    """Around any change to the pages of these essays, or between them."""
    before = {essay: spots_of(db, essay) for essay in essay_ids}
    yield
    after = {essay: spots_of(db, essay) for essay in essay_ids}
    now = {spot.key: (essay, spot) for essay, spots in after.items() for spot in spots}
    for table in ("finding", "own_finding"):
        query = f"SELECT rowid, essay, start, stop FROM {table} WHERE essay = ?"
        for rowid, essay, start, stop in [row for one in essay_ids for row in db.execute(query, [one])]:
            place = _followed(before[essay], now, start, stop)
            if place:
                db.execute(
                    f"UPDATE {table} SET essay = ?, start = ?, stop = ? WHERE rowid = ?", [*place, rowid]
                )
            if not place or (table == "finding" and _is_changed(before[essay], now, start, stop)):
                db.execute(f"DELETE FROM {table} WHERE rowid = ?", [rowid])
    for essay in essay_ids:
        _keep_text(db, essay, before[essay], after[essay])
    revise(db)


def _covered(spots: Sequence[Spot], start: int, stop: int) -> list[Spot]:
    return [spot for spot in spots if spot.start < stop and start < spot.start + len(spot.text)]


def _is_changed(spots: Sequence[Spot], now: dict[str, tuple[int, Spot]], start: int, stop: int) -> bool:
    return any(now[spot.key][1].text != spot.text for spot in _covered(spots, start, stop))


def _followed(
    spots: Sequence[Spot], now: dict[str, tuple[int, Spot]], start: int, stop: int
) -> tuple[int, int, int] | None:
    """The essay and the span to which a span has come. Of one that is torn apart, the first part."""
    covered = _covered(spots, start - (0 < start == stop), max(stop, 1))
    if not covered or any(spot.key not in now for spot in covered):  # its page has been read again
        return None
    essay, first = now[covered[0].key]
    was, last = covered[0], first
    for spot in covered[1:]:
        if now[spot.key][0] != essay or now[spot.key][1].start - first.start not in range(
            2 * LONGEST_READING + stop - start
        ):
            break
        was, last = spot, now[spot.key][1]
    end = last.start + (min(stop - was.start, len(last.text)) if last.text == was.text else len(last.text))
    begin = (
        end if start == stop else first.start + (start - covered[0].start) * (first.text == covered[0].text)
    )
    return essay, begin, end


def _keep_text(db: Db, essay_id: int, before: Sequence[Spot], after: Sequence[Spot]) -> None:
    old, text = ("".join(spot.text for spot in spots) for spots in (before, after))
    had_title = value(db, "SELECT own_title FROM essay WHERE id = ?", essay_id) == old.partition("\n")[0]
    same_start = bool(before and after) and before[0].key == after[0].key
    title = text.partition("\n")[0] if had_title and same_start else Essay("", text).title
    db.execute(
        "UPDATE essay SET text = ?, length = ?, own_title = ?, reread = reread OR checked, checked = 0"
        " WHERE id = ?",
        [text, len("".join(text.split())), title, essay_id],
    )
