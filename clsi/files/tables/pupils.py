"""A pupil, and the columns of a table that say who one is."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from clsi.files.cells import is_error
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
        return Pupil(*("" if is_error(cell) else cell for cell in (number, _PADDING.sub("", name))))


def pupil_columns(table: Table, id_column: str | None = None) -> list[PupilColumns]:
    """One pair, or several where a list is printed in blocks side by side. `id_column` is the user's word."""
    names = [name for name in usual_columns(table, "name") if table.sample(name)]
    numbers = [id_column] if id_column and id_column not in names else usual_columns(table, "number")
    if len(numbers) == len(names):
        return list(map(PupilColumns, numbers, names))
    if len(numbers) == 1 and names:  # 姓名（中文） and 姓名（英文）
        return [PupilColumns(numbers[0], names[0])]
    return [PupilColumns(None, name) for name in names] or [PupilColumns(number, None) for number in numbers]
