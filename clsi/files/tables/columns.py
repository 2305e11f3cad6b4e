"""Which column of a table plays which role."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from clsi.errors import ClsiError
from clsi.files.cells import is_number, shorten
from clsi.files.headings import HEADINGS, asked_key, fold, heading_key, names_an_adult
from clsi.files.tables.mark_column import doubtful_marks
from clsi.files.tables.reading import Table
from clsi.messages import Message

logger = logging.getLogger(__name__)

_FLAGS = {role: f"--{role}-column" for role in ("id", "text", "score", "prompt")} | {
    "file": "--text-column",
    "reference": "--text-column",
}
_MOST_LISTED = 40


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. A role that has none is found by its usual headings."""

    id: str | None = None
    text: str | None = None
    scores: tuple[str, ...] = ()
    prompt: str | None = None
    traits: frozenset[str] = frozenset()  # the keys of the headings that marks by trait may have


def find_column(table: Table, role: str, name: str | None = None, required: bool = True) -> str | None:
    """The heading of the column called `name`, which must exist, or else of the one usual for `role`."""
    found = _named(table, name) if name is not None else usual_columns(table, role)
    if len(found) > 1:
        raise ambiguous(table, role, found, name)
    if role == "score" and name is None and required and not found and (doubts := doubtful_marks(table)):
        column, why = next(iter(doubts.items()))
        raise ClsiError(Message("own_marks.which", path=str(table.path), column=column, why=why))
    if not found and (required or name is not None):
        wanted = Message(f"columns.{role}_column") if name is None else Message("columns.named", name=name)
        present = [shorten(heading) for heading in table.header[:_MOST_LISTED]]
        raise ClsiError(
            Message(
                "columns.missing", path=str(table.path), wanted=wanted, present=present, remedy=_remedy(role)
            )
        )
    return found[0] if found else None


def require_column(table: Table, role: str, name: str | None = None) -> str:
    return str(find_column(table, role, name))


def ambiguous(table: Table, role: str, found: list[str], name: str | None = None) -> ClsiError:
    wanted = Message(f"columns.{role}") if name is None else Message("columns.named", name=name)
    *others, last = (shorten(heading, 60) for heading in found)
    return ClsiError(
        Message(
            "columns.ambiguous",
            path=str(table.path),
            wanted=wanted,
            others=others,
            last=last,
            remedy=_remedy(role),
        )
    )


def usual_columns(table: Table, role: str) -> list[str]:
    """The columns that are best headed for `role`: by their own heading, or else by the one above it."""
    header = table.header
    if role in ("id", "number", "name"):  # a form adds columns such as 工号, and leaves them empty
        header = [name for name in header if table.sample(name) and not names_an_adult(name)]
    elif role == "score":
        doubts = doubtful_marks(table)
        header = [name for name in header if name not in doubts]
    for headings in ({name: name for name in header}, table.groups):
        for tier in HEADINGS[role]:
            for key in (heading_key, asked_key):
                if found := [name for name in header if key(headings.get(name, "")) in tier]:
                    if role == "text" and len(found) > 1:  # 内容 beside 作文 is often the mark for content
                        return [name for name in found if not holds_numbers(table, name)] or found
                    return found
    return []


def tell_of_doubtful_marks(table: Table, named: Sequence[str]) -> tuple[str, ...]:
    """The columns that are not taken for the essay's mark. Unless another is, she is asked which is meant."""
    doubts = doubtful_marks(table)
    if doubts and not named and not usual_columns(table, "score"):
        column, why = next(iter(doubts.items()))
        logger.warning(Message("own_marks.which", path=str(table.path), column=column, why=why))
    return tuple(doubts)


def trait_columns(table: Table, columns: Columns) -> list[str]:
    return [
        name for name in table.header if heading_key(name) in columns.traits and holds_numbers(table, name)
    ]


def holds_numbers(table: Table, column: str) -> bool:
    cells = table.sample(column)
    return 2 * sum(map(is_number, cells)) > len(cells)


def _remedy(role: str) -> str:
    return Message("columns.remedy", flag=_FLAGS[role]) if role in _FLAGS else ""


def _named(table: Table, name: str) -> list[str]:
    """A column may also be named by the heading above its own, by both, or by what a form's question asks."""
    if name in table.header:
        return [name]
    wanted, groups = fold(name), table.groups
    return (
        [column for column in table.header if fold(column) == wanted]
        or [c for c in table.header if c in groups and wanted in (fold(groups[c]), fold(groups[c] + c))]
        or [column for column in table.header if wanted and asked_key(column) == wanted]
    )
