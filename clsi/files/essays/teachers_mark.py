"""A row's own mark, also in a sheet that clsi wrote and a teacher has corrected."""

import functools
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.files.headings import HEADINGS, fold, heading_key
from clsi.files.outputs.records import heading
from clsi.files.tables.mark_cells import parse_marks
from clsi.files.tables.reading import Row, Table
from clsi.messages import LANGUAGES, Message

_log = logging.getLogger(__name__)
_RESULTS = (
    *("score", "raw", "low", "high", "final", "flags", "reasons", "explanation", "reliability"),
    *("model", "gap", "refer", "refer_reason"),
)


class _Results(NamedTuple):
    """The headings of a sheet that `clsi score` wrote."""

    score: str
    raw: str
    final: str | None  # the first release wrote none
    own: str | None  # the marks that came with the essays
    all: frozenset[str]


@functools.lru_cache
def _results(header: tuple[str, ...]) -> _Results | None:
    for lang in LANGUAGES:
        score, raw, low, high, final, *_ = names = [heading(key, lang) for key in _RESULTS]
        if {score, raw, low, high} <= set(header):
            moved = heading("input", lang).format(name=score)
            own = moved if moved in header else _usual(tuple(name for name in header if name not in names))
            return _Results(score, raw, final if final in header else None, own, frozenset(names))
    return None


@functools.lru_cache
def _usual(header: tuple[str, ...]) -> str | None:
    found = [name for name in header if heading_key(name) in HEADINGS["score"][0]]
    if len(found) > 1:
        _log.warning(Message("own_marks.ambiguous", columns=found))
    return found[0] if len(found) == 1 else None


def own_mark(cells: Mapping[str, str], named: str | None, trait: str, grades: Sequence[str]) -> str | None:
    """The cell with a person's mark, or None if the table has no marks. `trait` is the model's heading."""
    if named:
        return next((cell for name, cell in cells.items() if fold(name) == fold(named)), None)
    if results := _results(tuple(cells)):
        mark = _settled(cells, results, grades)
        return (
            mark
            if mark != cells[results.score]
            or cells.get(results.own or "", "").strip()
            or _edited(cells, results, grades)
            else ""
        )
    return cells.get(trait if trait in cells else _usual(tuple(cells)) or "")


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


def is_corrected(cells: Mapping[str, str]) -> bool:
    """Whether a row of clsi's own has a `final` that is neither the machine's nor a mark of the input."""
    results = _results(tuple(cells))
    if not results or not results.final:
        return False
    final, others = cells[results.final], [cell for name, cell in cells.items() if name not in results.all]
    return final != cells[results.score] and not any(
        _same_mark(final, cell) for cell in others if len(cell) < 20
    )


@functools.lru_cache(1024)
def _same_mark(first: str, second: str) -> bool:
    try:
        values = parse_marks([first, second]).values
    except ClsiError:
        return fold(first) == fold(second)
    return bool(values[0] == values[1])


def with_final_marks(table: Table, grades: Sequence[str] | None) -> Table:
    """A sheet that clsi wrote, with one column of marks in place of the results. Any other, as it is."""
    results = _results(tuple(table.header))
    if not results or not results.final:
        return table
    column, dropped = results.score, results.all | {results.own}
    if not grades and any(cell[:1].isalpha() for cell in table.sample(column)):
        grades = parse_marks([row.cells[column] for row in table.rows()]).grades

    def rows() -> Iterator[Row]:
        for row in table.rows():
            kept = {name: cell for name, cell in row.cells.items() if name not in dropped}
            yield row._replace(cells=kept | {column: _settled(row.cells, results, grades or ())})

    machine, changed = 0, []
    for row in table.rows():
        own, mark = row.cells.get(results.own or "", "").strip(), _settled(row.cells, results, grades or ())
        machine += bool(mark.strip()) and not own_mark(row.cells, None, column, grades or ())
        changed += [row.number] * bool(own and own != mark.strip())
    _log.info(Message("own_marks.final", path=str(table.path), column=results.final))
    if machine:
        _log.warning(Message("own_marks.machine", count=machine))
    if changed:
        _log.warning(Message("own_marks.changed", column=results.own, final=results.final, rows=changed[:20]))
    return replace(table, header=[*(name for name in table.header if name not in dropped), column], rows=rows)
