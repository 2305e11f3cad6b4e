"""The markbook's file: opening it, its format number, and transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.storage.atomic import require_not_read_only, unwritable
from clsi.storage.disk import draft_in

APPLICATION_ID = int.from_bytes(b"clsi")
# Each makes its format from the one before. A new book runs them all.
MIGRATIONS = [Path(__file__).with_name(f"format-{number}.sql") for number in (1, 2)]

_PATIENCE = 5  # seconds to wait for another writer
_CAUSES = ("BUSY", "FULL", "READONLY", "CANTOPEN", "IOERR", "CORRUPT", "NOTADB")

Db = sqlite3.Connection


class BookFailure(ClsiError):
    """The file could not be read or written. Nothing was changed, and trying again may help."""


class Conflict(ClsiError):
    """What was to be changed is no longer as the page showed it."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or Message("book.conflict"))


class Gone(ClsiError):
    def __init__(self, message: str = "") -> None:
        super().__init__(message or Message("book.gone"))


@dataclass(frozen=True)
class Book:
    """The journal is SQLite's default and not WAL, so that whatever is saved is in the one file."""

    path: Path

    @classmethod
    def open(cls, path: Path) -> "Book":
        """Make the book if there is none, and bring an older one up to date."""
        require_not_read_only(path)
        if not path.exists():
            path.touch(0o600)
        book = cls(path.resolve())
        with book._connected() as db:
            found = book._format(db)
            if 0 < found < len(MIGRATIONS):
                _copy(db, book.path.with_name(f"{book.path.name}.format-{found}"))
            if steps := [step.read_text("utf-8") for step in MIGRATIONS[found:]]:
                stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(MIGRATIONS)};"
                db.execute("PRAGMA foreign_keys = OFF")  # a step may rebuild a table
                db.executescript("\n".join(["BEGIN IMMEDIATE;", *steps, stamp, "COMMIT;"]))
        return book

    def _format(self, db: Db) -> int:
        owner, found = (value(db, f"PRAGMA {name}") for name in ("application_id", "user_version"))
        if owner != APPLICATION_ID and (owner or found or value(db, "SELECT count(*) FROM sqlite_master")):
            raise ClsiError(Message("book.NOTADB", path=str(self.path)))
        if found > len(MIGRATIONS):
            raise ClsiError(Message("book.newer", path=str(self.path), format=found))
        return found

    @contextmanager
    def reading(self) -> Iterator[Db]:
        with self._connected() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self) -> Iterator[Db]:
        """All of it is on the disk when the block ends, or none of it is."""
        with self._connected() as db:
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive's cache
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db
            if db.total_changes:
                db.execute("UPDATE book SET changes = changes + 1")
            db.execute("COMMIT")

    @contextmanager
    def erasing(self) -> Iterator[Db]:
        """The same, and the file is then rewritten: SQLite's pages keep scraps of rows that it has moved."""
        with self.writing() as db:
            yield db
        with self._connected() as db:
            db.execute("VACUUM")

    def copy_to(self, path: Path) -> None:
        with self._connected() as db:
            _copy(db, path)

    def replace_with(self, other: "Book", keep_at: Path) -> None:
        """Nothing can be saved between the copy that is kept and the replacement."""
        with self._connected() as db, other._connected() as new:
            db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
            _copy(db, keep_at)
            new.backup(db)

    @contextmanager
    def _connected(self) -> Iterator[Db]:
        try:
            if not self.path.exists():  # SQLite would begin an empty one
                raise BookFailure(Message("book.CANTOPEN", path=str(self.path)))
            with closing(sqlite3.connect(self.path, _PATIENCE, isolation_level=None)) as db:
                db.row_factory = sqlite3.Row
                db.execute("PRAGMA foreign_keys = ON")
                yield db
        except sqlite3.DatabaseError as error:
            cause = getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1]
            key = f"book.{cause}" if cause in _CAUSES else "book.failed"
            raise BookFailure(Message(key, path=str(self.path), cause=str(error))) from error


def _copy(db: Db, path: Path) -> None:
    """Whole or not at all, and as private as the book."""
    draft = draft_in(path.parent)
    try:
        draft.touch(0o600)
        with closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)
        draft.replace(path)
    except OSError as error:
        raise unwritable(path, error) from error
    finally:
        draft.unlink(missing_ok=True)


def row(db: Db, query: str, *values: object) -> sqlite3.Row:
    """The one row that a page's address stands for."""
    found = db.execute(query, values).fetchone()
    if found is None:
        raise Gone
    return found


def value(db: Db, query: str, *values: object) -> Any:
    found = db.execute(query, values).fetchone()
    return None if found is None else found[0]


def revise(db: Db) -> None:
    """Every fit is now out of date."""
    db.execute("UPDATE book SET revision = revision + 1")


def chosen_language(db: Db) -> str | None:
    return value(db, "SELECT language FROM book")


def choose_language(db: Db, lang: str) -> None:
    db.execute("UPDATE book SET language = ?", [lang])


def changes(db: Db) -> int:
    """It rises with every write."""
    return value(db, "SELECT changes FROM book")


def setting(db: Db, name: str) -> Any:
    return value(db, "SELECT value FROM setting WHERE name = ?", name)


def keep_setting(db: Db, name: str, kept: str | float | None) -> None:
    db.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", [name, kept])
