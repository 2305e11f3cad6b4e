"""Columns of cells, turned into the scores that an audit compares."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.evaluation.audit import Omission, Scores
from clsi.evaluation.monitoring import Marking
from clsi.evaluation.within import shared_prompts
from clsi.files.cells import is_error, shorten
from clsi.files.notices import IdTally, listed, listed_places, outside_range
from clsi.files.tables.columns import require_column
from clsi.files.tables.mark_cells import parse_marks, why_no_mark
from clsi.files.tables.mark_limits import Limits, usual_span
from clsi.files.tables.reading import Table
from clsi.files.tables.summary_rows import Summaries
from clsi.files.tables.times import parse_times
from clsi.messages import Message
from clsi.model.audit_columns import names_raters
from clsi.scales.scale import Scale

logger = logging.getLogger(__name__)
_FEWEST_FOR_A_SPAN = 5


class Roles(NamedTuple):
    """The columns that an audit goes by, other than the two scores."""

    groups: Sequence[str] = ()
    raters: Sequence[str] = ()
    rater_id: str | None = None
    time: str | None = None

    def found(self, find: Callable[[str], str]) -> "Roles":
        """Under the headings that `find` gives. Raters are no group of writers, and are not judged as one."""
        groups, raters = (list(dict.fromkeys(map(find, names))) for names in (self.groups, self.raters))
        rater_id, time = (None if name is None else find(name) for name in (self.rater_id, self.time))
        rater_id = rater_id or next(filter(names_raters, groups), None)
        if rater_id in groups:
            logger.info(Message("raters.no_group", column=rater_id))
        return Roles([column for column in groups if column != rater_id], raters, rater_id, time)

    @property
    def marking(self) -> dict[str, str]:
        named = {"rater_id_column": self.rater_id, "time_column": self.time}
        return {role: column for role, column in named.items() if column is not None}


@dataclass
class Sheet:
    """Rows on their way to an audit. A row is left out for the first fault that is found in it."""

    places: list[str]
    cells: dict[str, list[str]]
    roles: Roles
    left_out: dict[int, Omission] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, scores: Sequence[str], roles: Roles, is_summary: Summaries) -> "Sheet":
        roles = roles.found(lambda name: require_column(table, "other", name))
        marked = [*scores, *roles.raters, *roles.marking.values()]
        if twice := [name for name in marked if marked.count(name) > 1]:
            raise ClsiError(Message("audit.two_roles", column=twice[0]))
        sheet = cls([], {name: [] for name in (*marked, *roles.groups)}, roles)
        for row in table.rows():
            sheet.places.append(Message("audit.row", number=row.number))
            if summary := is_summary(row):
                omission = Omission(sheet.places[-1], "", "not_a_score", Message("tables.summary"))
                sheet.left_out[len(sheet.places) - 1] = omission
            for name, cells in sheet.cells.items():
                cells.append("" if summary else row.cells[name])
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

    def warn_of_repeats(self, ids: Sequence[str], prompts: Sequence[str] | None) -> None:
        tally = IdTally()
        for row in self.kept():
            tally.add(ids[row].strip(), prompts[row] if prompts else None)
        tally.report()

    def strays(
        self, column: str, values: np.ndarray, limits: Limits | None = None, exact: bool = False
    ) -> dict[int, Omission]:
        """By row, the marks in use that are slips or codes, such as 99. Each is named.

        No mark within `limits` is one. Beyond them it must be far from the rest too, unless they are `exact`.
        """
        rows = self.kept()
        marks = np.sort(values[rows][~np.isnan(values[rows])])
        low, high = usual_span(marks) if len(marks) > _FEWEST_FOR_A_SPAN else (-np.inf, np.inf)
        if limits:
            low, high = limits if exact else (min(low, limits[0]), max(high, limits[1]))
        rows = rows[(values[rows] < low) | (values[rows] > high)]
        if len(rows):
            places, odd = (
                [self.places[row] for row in rows],
                listed([f"{one:g}" for one in np.unique(values[rows])]),
            )
            told = Message(
                "audit.stray", place=listed_places(places), column=column, marks=odd, low=low, high=high
            )
            logger.warning(outside_range(column, values[rows], places, low, high) if exact else told)
        return {
            row: Omission(
                self.places[row],
                column,
                "not_a_score",
                Message("marks.off_range", cell=f"{values[row]:g}", low=low, high=high),
            )
            for row in rows.tolist()
        }

    def kept(self) -> np.ndarray:
        rows = np.setdiff1d(np.arange(len(self.places)), list(self.left_out))
        if not len(rows):
            if cause := next((omission for omission in self.left_out.values() if omission.detail), None):
                logger.warning(Message("common.labelled", label=cause.place, text=cause.detail))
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
        range_given: bool = False,
    ) -> Scores:
        """Each array has a value for every row; the result has only the rows that are kept."""
        rows = self.kept()
        raters, missing = {}, []
        for column in self.roles.raters:
            second = self.marks(column, scale.grades)
            missing += [self._omission(row, column) for row in rows[np.isnan(second[rows])]]
            strays = self.strays(column, second, (scale.low, scale.high), range_given)
            missing += strays.values()
            second[list(strays)] = np.nan
            raters[column] = second[rows]
        return Scores(
            human[rows],
            machine[rows],
            raw[rows],
            scale,
            source | self.roles.marking,
            groups={column: [self.cells[column][row] for row in rows] for column in self.roles.groups},
            raters=raters,
            lengths=None if lengths is None else lengths[rows],
            prompts=shared_prompts([prompts[row] for row in rows]) if prompts else None,
            left_out=[self.left_out[row] for row in sorted(self.left_out)],
            second_scores_left_out=[omission for omission in missing if omission.code != "blank"],
            marking=self._marking(rows) if self.roles.marking else None,
        )

    def _marking(self, rows: np.ndarray) -> Marking:
        names, time, times = None, self.roles.time, None
        if self.roles.rater_id is not None:
            names = [self.cells[self.roles.rater_id][row] for row in rows]
        if time is not None:
            places = self.cell_places(time)
            times = parse_times([self.cells[time][row] for row in rows], [places[row] for row in rows])
        return Marking(names, times)

    def _omission(self, row: int, column: str) -> Omission:
        cell = shorten(self.cells[column][row])
        detail = why_no_mark(cell) if cell.startswith("=") or is_error(cell) else cell
        return Omission(self.places[row], column, "not_a_score" if cell else "blank", detail)


def fingerprint(role: str, path: Path) -> dict[str, str]:
    """A file's name and, unless it is a pipe, its SHA-256."""
    if not path.is_file():
        return {role: path.name}
    with path.open("rb") as file:
        return {role: path.name, f"{role}_sha256": hashlib.file_digest(file, "sha256").hexdigest()}
