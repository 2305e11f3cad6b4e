"""Columns of cells, turned into the scores that an audit compares."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation.audit import Omission, Scores
from clsi.evaluation.within import shared_prompts
from clsi.files.columns import require_column, shorten
from clsi.files.headings import fold
from clsi.files.marks import parse_marks
from clsi.files.tables import Table
from clsi.messages import Message
from clsi.scales.scale import Scale


@dataclass
class Sheet:
    """Rows on their way to an audit. A row is left out for the first fault that is found in it."""

    places: list[str]
    cells: dict[str, list[str]]
    groups: list[str]
    raters: list[str]
    left_out: dict[int, Omission] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, scores: Sequence[str], groups: Sequence[str], raters: Sequence[str]) -> "Sheet":
        groups, raters = named_columns(table, groups), named_columns(table, raters)
        marked = [*scores, *raters]
        if twice := [name for name in marked if marked.count(name) > 1]:
            raise ClsiError(Message("audit.two_roles", column=twice[0]))
        sheet = cls([], {name: [] for name in (*marked, *groups)}, groups, raters)
        for row in table.rows():
            sheet.places.append(Message("audit.row", number=row.number))
            for name, cells in sheet.cells.items():
                cells.append(row.cells[name])
        return sheet

    def marks(self, column: str, grades: tuple[str, ...]) -> np.ndarray:
        """A column's scores, with NaN where there is none. With no `grades`, they must be numbers."""
        marked = parse_marks(self.cells[column], grades, self.cell_places(column))
        if marked.grades != grades and not np.isnan(marked.values).all():
            key = "audit.wants_grades" if grades else "audit.wants_numbers"
            raise ClsiError(Message(key, column=column, grades=list(grades)))
        return marked.values

    def cell_places(self, column: str) -> list[str]:
        return [Message("audit.cell", column=column, place=place) for place in self.places]

    def required_marks(self, column: str, grades: tuple[str, ...]) -> np.ndarray:
        """The same, and a row with no score is left out."""
        values = self.marks(column, grades)
        for row in np.flatnonzero(np.isnan(values)):
            self.left_out.setdefault(int(row), self._omission(int(row), column))
        return values

    def kept(self) -> np.ndarray:
        rows = np.setdiff1d(np.arange(len(self.places)), list(self.left_out))
        if not len(rows):
            raise ClsiError(Message("audit.no_rows"))
        return rows

    def scores(
        self,
        human: np.ndarray,
        machine: np.ndarray,
        raw: np.ndarray,
        scale: Scale,
        source: dict[str, str],
        lengths: np.ndarray | None,
        prompts: Sequence[str] | None = None,
    ) -> Scores:
        """Each argument has a value for every row; the result has only the rows that are kept."""
        rows = self.kept()
        raters = {column: self.marks(column, scale.grades)[rows] for column in self.raters}
        missing = (self._omission(r, name) for name, second in raters.items() for r in rows[np.isnan(second)])
        return Scores(
            human[rows],
            machine[rows],
            raw[rows],
            scale,
            source,
            groups={column: [self.cells[column][row] for row in rows] for column in self.groups},
            raters=raters,
            lengths=None if lengths is None else lengths[rows],
            prompts=shared_prompts([prompts[row] for row in rows]) if prompts else None,
            left_out=[self.left_out[row] for row in sorted(self.left_out)],
            second_scores_left_out=[omission for omission in missing if omission.code != "blank"],
        )

    def _omission(self, row: int, column: str) -> Omission:
        cell = shorten(self.cells[column][row])
        return Omission(self.places[row], column, "not_a_score" if cell else "blank", cell)


def named_columns(table: Table, names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(require_column(table, "other", name) for name in names))


def choose_column(columns: Collection[str], name: str, among: str) -> str:
    """The column that the user means by `name`, whatever its case or width."""
    for column in sorted(columns, key=lambda column: column != name):
        if fold(column) == fold(name):
            return column
    raise ClsiError(
        Message("audit.no_column", name=name, among=among, columns=list(columns) or Message("common.none"))
    )


def fingerprint(role: str, path: Path) -> dict[str, str]:
    """A file's name and, unless it is a pipe, its SHA-256."""
    if not path.is_file():
        return {role: path.name}
    with path.open("rb") as file:
        return {role: path.name, f"{role}_sha256": hashlib.file_digest(file, "sha256").hexdigest()}
