"""A row's own mark, also in a sheet that clsi wrote and a teacher has corrected."""

import functools
import logging
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.files.essays.essay import Essay
from clsi.files.headings import HEADINGS, fold, heading, heading_key
from clsi.files.tables.mark_cells import parse_marks
from clsi.files.tables.mark_column import doubtful_marks, is_total
from clsi.files.tables.mark_limits import Limits, limits_of, share_no_scale
from clsi.files.tables.reading import LONG_TEXT, Row, Table
from clsi.messages import LANGUAGES, Message

_log = logging.getLogger(__name__)
_HIGHEST_UNNAMED = 100  # above this, a column is more often a whole paper's or a term's than an essay's
_RESULTS = (
    *("score", "raw", "low", "high", "final", "flags", "reasons", "explanation", "reliability"),
    *("model", "gap", "refer", "refer_reason", "band", "deductions", "deducted"),
)


class _Results(NamedTuple):
    """The headings of a sheet that `clsi score` wrote."""

    score: str
    raw: str
    final: str | None  # the first release wrote none
    own: str | None  # the marks that came with the essays
    all: frozenset[str]


@functools.lru_cache
def _results(header: tuple[str, ...], doubtful: tuple[str, ...] = ()) -> _Results | None:
    for lang in LANGUAGES:
        score, raw, low, high, final, *_ = names = [heading(key, lang) for key in _RESULTS]
        if {score, raw, low, high} <= set(header):
            moved = heading("input", lang).format(name=score)
            theirs = tuple(name for name in header if name not in (*names, *doubtful))
            own = moved if moved in theirs else _usual(theirs)
            return _Results(score, raw, final if final in header else None, own, frozenset(names))
    return None


@functools.lru_cache
def _usual(header: tuple[str, ...]) -> str | None:
    found = [name for name in header if heading_key(name) in HEADINGS["score"][0]]
    if len(found) > 1:
        _log.warning(Message("own_marks.ambiguous", columns=found))
    return found[0] if len(found) == 1 else None


class MarkReader(NamedTuple):
    """Reads the teacher's mark for an essay. `column` is the one she named, and `trait` the model's."""

    limits: Limits  # NaN where the marks show no scale, so that none is taken
    grades: tuple[str, ...] = ()
    column: str | None = None
    trait: str = ""

    @classmethod
    def for_essays(cls, essays: Iterable[Essay], column: str | None) -> "MarkReader":
        """Where nothing gives the scale but the marks themselves."""
        cells = [cell for essay in essays if (cell := cls((0, 0), (), column).cell(essay))]
        with suppress(ClsiError):
            if grades := parse_marks(cells).grades:
                return cls((1, len(grades)), grades, column)
        values = []
        for cell in cells:
            with suppress(ClsiError):
                values.append(_parsed(cell, ()))
        if not column and share_no_scale(np.array(values, float)):
            return cls((math.nan, math.nan))
        low, high = limits_of(np.array(values, float))
        return cls((low, high if column else min(high, _HIGHEST_UNNAMED)), (), column)

    def cell(self, essay: Essay) -> str | None:
        """None if its table has no marks."""
        if self.column:
            return next((cell for name, cell in essay.cells.items() if fold(name) == fold(self.column)), None)
        cells = {name: cell for name, cell in essay.cells.items() if name not in essay.doubtful_columns}
        if results := _results(tuple(essay.cells), essay.doubtful_columns):
            return _corrected_mark(essay.cells, results, self.grades)
        name = self.trait if self.trait in cells else _usual(tuple(cells))
        unmarked = name and is_total(name) and cells[name] == "0" and "" in cells.values()  # a sum of blanks
        return "" if unmarked and len(essay.text) > LONG_TEXT else cells.get(name or "")

    def __call__(self, essay: Essay) -> float | None:
        """NaN where she gave no mark. One that cannot be a mark on this scale is an error that says why."""
        if (cell := self.cell(essay)) is None:
            return None
        try:
            mark = _parsed(cell, self.grades)
        except ClsiError as error:
            raise ClsiError(Message("own_marks.unread", cell=shorten(cell))) from error
        low, high = self.limits
        for_nothing = mark == 0 and not essay.text.strip()
        if not (math.isnan(mark) or low <= mark <= high or for_nothing):
            key = "too_high" if mark > high else "too_low" if mark < low else "no_scale"
            raise ClsiError(Message(f"own_marks.{key}", cell=shorten(cell)))
        return mark


@functools.lru_cache(1024)
def _parsed(cell: str, grades: tuple[str, ...]) -> float:
    (value,), found = parse_marks([cell], grades or None)
    if found != grades and not math.isnan(value):
        raise ClsiError(cell)
    return float(value)


def _corrected_mark(cells: Mapping[str, str], results: _Results, grades: Sequence[str]) -> str:
    """In a sheet that clsi wrote. It is empty where the machine's score still stands."""
    mark, own = _settled(cells, results, grades), cells.get(results.own or "", "").strip()
    return mark if mark != cells[results.score] or own or _edited(cells, results, grades) else ""


def _edited(cells: Mapping[str, str], results: _Results, grades: Sequence[str]) -> bool:
    """Whether the correction was made in `score`. The machine's own is the nearest to `raw` that there is."""
    if not results.final or cells[results.score] == cells[results.final]:
        return False
    try:
        score, final = parse_marks([cells[results.score], cells[results.final]], grades or None).values
        return bool(abs(score - float(cells[results.raw])) > abs(final - float(cells[results.raw])))
    except (ClsiError, ValueError):  # `final` stands, and whoever reads it names a fault in it
        return False


def _settled(cells: Mapping[str, str], results: _Results, grades: Sequence[str]) -> str:
    """`final`, unless that is still the machine's and another column has her word."""
    if _edited(cells, results, grades):
        return cells[results.score]
    final, own = cells[results.final or results.score], cells.get(results.own or "", "")
    return own if own.strip() and final == cells[results.score] else final


def was_deducted(essay: Essay) -> bool:
    """Whether its row is one that clsi wrote, with the deductions taken off a sum of traits."""
    return any(fold(essay.cells.get(heading("deducted", lang), "")) == "true" for lang in LANGUAGES)


def with_final_marks(table: Table, grades: Sequence[str] | None) -> Table:
    """A sheet that clsi wrote, with a column of her marks in place of the results. Any other, as it is."""
    results = _results(tuple(table.header), tuple(doubtful_marks(table)))
    if not results or not results.final:
        return table
    column, dropped = results.score, results.all | {results.own}
    if not grades and any(cell[:1].isalpha() for cell in table.sample(column)):
        grades = parse_marks([row.cells[column] for row in table.rows()]).grades

    def rows() -> Iterator[Row]:
        for row in table.rows():
            kept = {name: cell for name, cell in row.cells.items() if name not in dropped}
            yield row._replace(cells=kept | {column: _corrected_mark(row.cells, results, grades or ())})

    machine, changed = 0, []
    for row in table.rows():
        own, mark = row.cells.get(results.own or "", "").strip(), _settled(row.cells, results, grades or ())
        machine += bool(mark.strip()) and not _corrected_mark(row.cells, results, grades or ())
        changed += [row.number] * bool(own and own != mark.strip())
    _log.info(Message("own_marks.final", path=str(table.path), column=results.final))
    if machine:
        _log.info(Message("own_marks.machine", count=machine, column=results.final))
    if changed:
        _log.warning(Message("own_marks.changed", column=results.own, final=results.final, rows=changed[:20]))
    return replace(table, header=[*(name for name in table.header if name not in dropped), column], rows=rows)
