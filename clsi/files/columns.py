"""Which column of a table plays which role."""

import re
from dataclasses import dataclass

from clsi.errors import ClsiError
from clsi.files.headings import HEADINGS, fold, heading_key
from clsi.files.tables import Table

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


def find_column(table: Table, role: str, name: str | None = None, required: bool = True) -> str | None:
    """The heading of the column called `name`, which must exist, or else of the one usual for `role`."""
    found = _named(table, name) if name is not None else _usual(table, role)
    remedy = f" Name one with {_FLAGS[role]}." if role in _FLAGS else ""
    if len(found) > 1:
        wanted = role if name is None else f"column '{name}'"
        raise ClsiError(f"{table.path}: the {wanted} is ambiguous: it could be {' or '.join(found)}.{remedy}")
    if not found and (required or name is not None):
        wanted = f"{role} column" if name is None else f"column '{name}'"
        present = ", ".join(shorten(heading) for heading in table.header[:_MOST_LISTED])
        raise ClsiError(f"{table.path} has no {wanted}. Its columns are: {present}.{remedy}")
    return found[0] if found else None


def require_column(table: Table, role: str, name: str | None = None) -> str:
    return str(find_column(table, role, name))


def shorten(cell: str, most: int = 30) -> str:
    """Enough of a cell to know it by in a message."""
    cell = " ".join(cell.split())
    return cell if len(cell) <= most else cell[:most] + "…"


def _named(table: Table, name: str) -> list[str]:
    if name in table.header:
        return [name]
    return [heading for heading in table.header if fold(heading) == fold(name)]


def _usual(table: Table, role: str) -> list[str]:
    for tier in HEADINGS[role]:
        if found := [heading for heading in table.header if heading_key(heading) in tier]:
            if role == "text" and len(found) > 1:  # 内容 beside 作文 is often the mark for content
                return [heading for heading in found if not _holds_numbers(table, heading)] or found
            return found
    return []


def _holds_numbers(table: Table, column: str) -> bool:
    cells = table.sample(column)
    return 2 * sum(bool(re.fullmatch(r"[\d.,]+\s*分?", cell)) for cell in cells) > len(cells)
