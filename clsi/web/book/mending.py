"""Changes that can be undone: uploads, moves, merges, deletions and new names.

`mending` records every row that its block inserts, changes or deletes, in whatever table. So a new kind of
mend, or a new table, needs no code to undo it. A mend is undone only while nothing later rests on it.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from sqlite3 import Row

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.web.book.file import Book, Db, row, value
from clsi.web.book.rereading import following
from clsi.web.book.suggestions import forget_suggestions
from clsi.web.book.texts import read_message, stored_message

KEPT_DAYS = 30

_UNRECORDED = ("book", "setting", "receipt", "mend", "step", "fit", "suggestion")
# When an upload is undone, later rows go with its essays and pupils. These tell which of them are her work.
_HERS = {"finding": "old.decision IS NOT NULL", "work": "old.field != 'opened'", "review": "0"}
# Cells that the machine may have changed since, which bars no undo.
_MACHINES = (("essay", "rank"), ("essay", "checked"), ("marking", "foreseen"), ("marking", "average"))
# What must hold after an undo. Each finds a row that breaks it.
_FAULTS = (
    "SELECT 1 FROM marking JOIN assignment ON assignment.id = assignment WHERE mark NOT BETWEEN low AND high",
    "SELECT 1 FROM essay JOIN pupil ON pupil.id = pupil JOIN assignment ON assignment.id = assignment"
    " WHERE pupil.class != assignment.class",
    "SELECT 1 FROM pupil GROUP BY class, number, name HAVING count(*) > 1",
    "PRAGMA foreign_key_check",
)


@dataclass
class Mending:
    db: Db
    what: Message | None = None  # for the list of changes; the block sets it


@dataclass(frozen=True)
class _Table:
    name: str
    columns: list[str]
    key: list[str]

    def key_of(self, one: str) -> str:
        return f"json_array({', '.join(f'{one}.{_quoted(column)}' for column in self.key)})"

    @property
    def where(self) -> str:
        return " AND ".join(f"{_quoted(column)} = ?" for column in self.key)


class _Outrun(ClsiError):
    def __init__(self) -> None:
        super().__init__(Message("mending.outrun"))


@contextmanager
def mending(book: Book) -> Iterator[Mending]:
    with book.writing() as db:
        number = db.execute("INSERT INTO mend (made, what) VALUES (datetime('now'), '')").lastrowid or 0
        for table in _tables(db).values():
            for trigger in _recorders(table, number):
                db.execute(trigger)  # they go when the connection closes
        yield (mend := Mending(db))
        assert mend.what
        db.execute("UPDATE mend SET what = ? WHERE id = ?", [stored_message(mend.what), number])
        db.execute(
            "DELETE FROM mend WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM step WHERE mend = ?1)", [number]
        )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _tables(db: Db) -> dict[str, _Table]:
    tables = {}
    for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        columns = db.execute("SELECT name, pk FROM pragma_table_info(?)", [name]).fetchall()
        if name not in _UNRECORDED and not name.startswith("sqlite_"):
            tables[name] = _Table(name, [one[0] for one in columns], [one[0] for one in columns if one[1]])
    return tables


def _recorders(table: _Table, mend: int) -> Iterator[str]:
    def step(kind: str, one: str, cell: str = "NULL, NULL, NULL", condition: str = "1") -> str:
        values = f"{mend}, '{kind}', '{table.name}', {table.key_of(one)}, {cell}"
        return f"INSERT INTO step (mend, kind, tab, key, col, was, now) SELECT {values} WHERE {condition};"

    cells = [(name, f"old.{_quoted(name)}", f"new.{_quoted(name)}") for name in table.columns]
    bodies = {
        "insert": [step("insert", "new")],
        "update": [step("update", "new", f"'{name}', {a}, {b}", f"{a} IS NOT {b}") for name, a, b in cells],
        "delete": [step("delete", "old", f"'{name}', {a}, NULL") for name, a, _ in cells],
    }
    for kind, body in bodies.items():
        name = _quoted(f"{table.name}_{kind}")
        yield f"CREATE TEMP TRIGGER {name} AFTER {kind} ON {_quoted(table.name)} BEGIN {' '.join(body)} END"


def undo(db: Db, mend: int) -> None:
    row(db, "SELECT 1 FROM mend WHERE id = ?", mend)
    db.execute("PRAGMA defer_foreign_keys = ON")
    tables, cells = (
        _tables(db),
        db.execute("SELECT * FROM step WHERE mend = ? ORDER BY id DESC", [mend]).fetchall(),
    )
    _guard(db, tables, mend)
    try:
        if rearranged := _rearranged(db, mend):
            # Texts and findings follow their pages back, with all that has been found or decided since.
            cells = [cell for cell in cells if not _follows_pages(cell)]
            with following(db, *rearranged):
                _reverse_all(db, tables, [cell for cell in cells if cell["kind"] != "insert"])
            cells = [cell for cell in cells if cell["kind"] == "insert"]
        _reverse_all(db, tables, cells)
    except sqlite3.IntegrityError as error:
        raise _Outrun from error
    if any(value(db, fault) for fault in _FAULTS):
        raise _Outrun
    db.execute("DELETE FROM mend WHERE id = ?", [mend])
    forget_suggestions(db)


def _rearranged(db: Db, mend: int) -> list[int]:
    """The essays whose pages it changed."""
    steps = "FROM step WHERE mend = ?1 AND tab = 'page' AND kind = 'update'"
    query = (
        f"SELECT essay FROM page WHERE json_array(id) IN (SELECT key {steps})"
        f" UNION SELECT was {steps} AND col = 'essay'"
    )
    return [essay for (essay,) in db.execute(query, [mend])]


def _follows_pages(cell: Row) -> bool:
    is_text = (cell["tab"], cell["kind"]) == ("essay", "update") and cell["col"] != "problem"
    return is_text or cell["tab"] in ("finding", "own_finding")


def _reverse_all(db: Db, tables: dict[str, _Table], cells: list[Row]) -> None:
    for (kind, name, key), own in groupby(cells, itemgetter("kind", "tab", "key")):
        _reverse(db, kind, tables[name], json.loads(key), list(own))


def _guard(db: Db, tables: dict[str, _Table], mend: int) -> None:
    """Refuse to delete any row of hers that the mend did not itself insert."""
    db.execute("CREATE TEMP TABLE inserted (tab, key, UNIQUE (tab, key) ON CONFLICT IGNORE)")
    db.execute("INSERT INTO inserted SELECT tab, key FROM step WHERE mend = ? AND kind = 'insert'", [mend])
    for name, table in tables.items():
        own = f"SELECT 1 FROM inserted WHERE tab = '{name}' AND key = {table.key_of('old')}"
        db.execute(
            f"CREATE TEMP TRIGGER {_quoted(f'{name}_guard')} BEFORE DELETE ON {_quoted(name)}"
            f" WHEN {_HERS.get(name, '1')} AND NOT EXISTS ({own}) BEGIN SELECT raise(ABORT, 'hers'); END"
        )


def _reverse(db: Db, kind: str, table: _Table, key: list[object], cells: list[Row]) -> None:
    name = _quoted(table.name)
    if kind == "delete":
        columns, marks = ", ".join(_quoted(one["col"]) for one in cells), ", ".join("?" * len(cells))
        db.execute(f"INSERT INTO {name} ({columns}) VALUES ({marks})", [one["was"] for one in cells])
    elif kind == "insert":
        if not db.execute(f"DELETE FROM {name} WHERE {table.where}", key).rowcount:
            raise _Outrun
    else:
        for cell in cells:
            column = _quoted(cell["col"])
            update = f"UPDATE {name} SET {column} = ? WHERE {table.where} AND {column} IS ?"
            is_restored = db.execute(update, [cell["was"], *key, cell["now"]]).rowcount
            if not is_restored and (table.name, cell["col"]) not in _MACHINES:
                raise _Outrun


def latest(db: Db, most: int, seconds: int = KEPT_DAYS * 86_400) -> list[tuple[int, str, Message]]:
    """The id, the local time and the words of each, the latest first."""
    query = (
        "SELECT id, strftime('%Y-%m-%d %H:%M', made, 'localtime'), what FROM mend"
        " WHERE made > datetime('now', ?) ORDER BY id DESC LIMIT ?"
    )
    found = db.execute(query, [f"-{seconds} seconds", most])
    return [(number, made, read_message(what)) for number, made, what in found]


def erase(book: Book, older_than_days: int | None = None) -> None:
    """They can no longer be undone, and what they deleted is no longer in the file."""
    chosen, values = "FROM mend WHERE ?1 IS NULL OR made < datetime('now', -?1 || ' days')", [older_than_days]
    with book.reading() as db:
        if not value(db, f"SELECT 1 {chosen}", *values):
            return
    with book.erasing() as db:
        db.execute(f"DELETE {chosen}", values)
