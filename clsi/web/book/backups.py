"""Copies of the book, in a folder beside it, and putting one in its place."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import IO, NamedTuple

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.atomic import unwritable
from clsi.web.book.file import Book, Gone, changes, keep_setting, setting, value
from clsi.web.book.scripts import keep_format_1_drafts

KEPT_DAILY = 10  # days on which the book had changed; other copies stay until she deletes them

_DAILY = re.compile(r"\d{4}-\d\d-\d\d\.book")
_REPLACED = " replaced.book"


class Backup(NamedTuple):
    path: Path
    kind: str  # daily, replaced, upgraded or other
    made: datetime
    size: int


def folder_of(book: Book) -> Path:
    return book.path.with_name(f"{book.path.name}.backups")


def backups(book: Book) -> list[Backup]:
    """The latest first. Any book that she puts in the folder is one."""
    upgraded = [one for one in book.path.parent.iterdir() if one.name.startswith(f"{book.path.name}.format-")]
    found = []
    for path in (*folder_of(book).glob("*.book"), *upgraded):
        kind = "daily" if _DAILY.fullmatch(path.name) else "replaced" if _REPLACED in path.name else "other"
        made, size = datetime.fromtimestamp(path.stat().st_mtime), path.stat().st_size
        found.append(Backup(path, "upgraded" if path in upgraded else kind, made, size))
    return sorted(found, key=lambda one: one.made, reverse=True)


def backup_called(book: Book, name: str) -> Path:
    if found := next((one.path for one in backups(book) if one.path.name == name), None):
        return found
    raise Gone


def back_up_daily(book: Book, day: date) -> bool:
    """Before the day's first change. An unchanged book is not copied again: that would push out others.

    It tells whether the day is seen to, as it is not while the book is empty.
    """
    if (path := folder_of(book) / f"{day}.book").exists():
        return True
    daily = sorted(one.path for one in backups(book) if one.kind == "daily")
    with book.reading() as db:
        if not value(db, "SELECT 1 FROM class"):
            return False
        if daily and setting(db, "backed_up") == changes(db):
            return True
    book.copy_to(_made(path))
    with book.writing() as db:
        keep_setting(db, "backed_up", changes(db) + 1)  # this write is a change too
    for old in daily[: 1 - KEPT_DAILY]:
        old.unlink()
    return True


@contextmanager
def scratch_copy(book: Book, content: IO[bytes] | None = None) -> Iterator[Path]:
    """Of the book, or of `content`. It lies beside the book, where there is room and no stranger looks."""
    try:
        with tempfile.TemporaryDirectory(dir=book.path.parent, prefix=".clsi-") as folder:
            path = Path(folder, "clsi.book")
            if content:
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
            else:
                book.copy_to(path)
            yield path
    except OSError as error:
        raise unwritable(book.path, error) from error


def restore(book: Book, content: IO[bytes], name: str) -> None:
    """The book that it replaces becomes a backup. The settings stay, since they are this computer's."""
    with scratch_copy(book, content) as path:
        keep_format_1_drafts(new := _opened(path, name))
        with book.reading() as db:
            settings = db.execute("SELECT name, value FROM setting").fetchall()
            counters = tuple(db.execute("SELECT revision + 1, changes + 1, language FROM book").fetchone())
        with new.writing() as db:
            db.execute("DELETE FROM setting")
            db.executemany("INSERT INTO setting VALUES (?, ?)", map(tuple, settings))
            # Edits that wait in a browser were made in the old book, where an id may mean another essay.
            db.execute("UPDATE setting SET value = lower(hex(randomblob(24))) WHERE name = 'letterbox'")
            db.execute("UPDATE book SET revision = ?, changes = ?, language = ?", counters)
            db.execute("DELETE FROM fit")
        book.replace_with(new, _made(folder_of(book) / f"{datetime.now():%Y-%m-%d %H%M%S.%f}{_REPLACED}"))


def _opened(path: Path, name: str) -> Book:
    """Brought up to date, if it is a whole markbook."""
    refusal = ClsiError(Message("backups.not_a_book", name=name))
    try:
        if not path.stat().st_size:
            raise refusal
        with (book := Book.open(path)).reading() as db:
            if value(db, "PRAGMA quick_check") != "ok":
                raise refusal
    except ClsiError as error:
        if error.args[0].key == "book.newer":
            raise ClsiError(Message("book.newer", **error.args[0].parameters | {"path": name})) from error
        raise refusal from None
    return book


def _made(path: Path) -> Path:
    try:
        path.parent.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise unwritable(path, error) from error
    return path
