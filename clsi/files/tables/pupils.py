"""A pupil, and the columns of a table that say who one is."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from clsi.files.cells import is_error
from clsi.files.headings import SERIAL_HEADINGS, SUBMITTED_HEADINGS, heading_key
from clsi.files.tables.columns import usual_columns
from clsi.files.tables.reading import Table
from clsi.text.terminal import printable

_PADDING = re.compile(r"(?<=[一-鿿]) (?=[一-鿿])")  # 张 伟, set as wide as 王子涵


class Pupil(NamedTuple):
    """Either may be empty."""

    number: str
    name: str

    @property
    def label(self) -> str:
        return f"{self.number} {self.name}".strip()


class PupilColumns(NamedTuple):
    number: str | None
    name: str | None

    def of(self, cells: Mapping[str, str]) -> Pupil:
        number, name = (" ".join(printable(cells.get(column or "", "")).split()) for column in self)
        return Pupil(
            *("" if is_error(cell) else cell for cell in (whole_number(number), _PADDING.sub("", name)))
        )


def whole_number(number: str) -> str:
    """An id that a program took for a quantity: 1.0 is 1, and 2.0240301E7 is 20240301."""
    if (found := re.fullmatch(r"[1-9]\.(\d+)[Ee]\+?(\d\d?)", number)) and len(found[1]) >= int(found[2]):
        number = f"{Decimal(number):f}"
    if re.fullmatch(r"\d{1,3}([,. ])\d{3}(?:\1\d{3})+", number):
        return re.sub(r"\D", "", number)
    return re.sub(r"^(\d+)[.,]00?$|^(\d+)\.0+$", r"\1\2", number)


def counts_rows(table: Table, column: str | None) -> bool:
    """Whether it numbers the essays as they came: 序号 does, and so does the ID that an online form adds."""
    key = heading_key(column or "")
    is_form = not SUBMITTED_HEADINGS.isdisjoint(map(heading_key, table.header))
    return key in SERIAL_HEADINGS or (
        is_form and key in ("id", "编号") and _counts_up(table.sample(str(column)))
    )


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 6]
    return len(numbers) == len(cells) and numbers in (sorted(numbers), sorted(numbers, reverse=True))


def pupil_columns(table: Table, id_column: str | None = None) -> list[PupilColumns]:
    """One pair, or several where a list is printed in blocks side by side. `id_column` is the user's word."""
    names = usual_columns(table, "name")
    numbers = [id_column] if id_column and id_column not in names else usual_columns(table, "number")
    if len(numbers) == len(names):
        return list(map(PupilColumns, numbers, names))
    if len(numbers) == 1 and names:  # 姓名（中文） and 姓名（英文）
        return [PupilColumns(numbers[0], names[0])]
    return [PupilColumns(None, name) for name in names] or [PupilColumns(number, None) for number in numbers]
