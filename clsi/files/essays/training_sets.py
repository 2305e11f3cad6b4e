"""Tables of marked essays, and of reference answers."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay, Transcribe, given_id, left_unread
from clsi.files.essays.rater_columns import rater_columns, with_first_marks
from clsi.files.essays.reading import all_rows, table_essays
from clsi.files.essays.teachers_mark import with_final_marks
from clsi.files.notices import LeftOut, report_left_out
from clsi.files.tables.columns import Columns, find_column
from clsi.files.tables.mark_cells import Marks, parse_marks, why_no_mark
from clsi.files.tables.mark_limits import FEWEST_FOR_A_SPAN, limits_of, possible_limits
from clsi.files.tables.reading import Table, read_table
from clsi.files.tables.text_column import find_text_column
from clsi.messages import Message


class MarkedEssays(NamedTuple):
    """`scores` has, for each score column, a value for each of `essays`."""

    essays: list[Essay]
    scores: dict[str, Marks]
    left_out: list[LeftOut]
    used_columns: tuple[str | None, ...] = ()  # those of the ids and the texts
    raters: tuple[str, ...] = ()  # the columns of other raters' marks for the first score


def read_marked(
    path: Path | str | Table,
    columns: Columns | None = None,
    encoding: str | None = None,
    grades: Sequence[str] | None = None,
    keep_unmarked: bool = False,
    raters: Sequence[str] = (),
    keep_strays: bool = False,
    transcribe: Transcribe = left_unread,
) -> MarkedEssays:
    """The rows that have a text and a mark in every score column. The others are listed in a notice.

    With `keep_unmarked`, a row stays though its text or its mark is blank. With `raters`, any one of
    their marks will do for the first score. A mark that cannot be on the others' scale is left out, unless
    `keep_strays`, for a caller that was told the range.
    """
    columns = columns or Columns()
    table = path if isinstance(path, Table) else read_table(path, encoding)
    table = table if columns.scores else with_final_marks(table, grades)
    names, others = rater_columns(table, columns.scores, raters)
    essays = list(transcribe(all_rows(table, columns, encoding)))
    reasons = [_text_fault(essay, keep_unmarked) for essay in essays]
    places = [essay.place for essay in essays]
    if others:
        moved = iter(
            with_first_marks(
                [e for e, r in zip(essays, reasons, strict=True) if not r], [names[0], *others], grades
            )
        )
        essays = [essay if reason else next(moved) for essay, reason in zip(essays, reasons, strict=True)]
    scores = {}
    for name in names:
        # A row with no essay, such as the class average, may hold anything.
        cells = ["" if reason else essay.cells[name] for essay, reason in zip(essays, reasons, strict=True)]
        scores[name] = parse_marks(cells, grades, places)
    for name, marked in scores.items():
        for stray in [] if keep_strays or marked.grades else _strays(marked.values, essays):
            reasons[stray] = Message("marks.left_out", column=name, mark=marked.values[stray])
        for row in np.flatnonzero(np.isnan(marked.values)):
            reasons[row] = reasons[row] or _mark_fault(name, essays[row].cells[name], keep_unmarked)
    left_out = [LeftOut(place, reason) for place, reason in zip(places, reasons, strict=True) if reason]
    report_left_out(left_out, len(essays))
    kept = [row for row, reason in enumerate(reasons) if not reason]
    if not kept:
        number = next(table.rows()).number
        raise ClsiError(Message("tables.none_marked", path=str(table.path), number=number, reason=reasons[0]))
    scores = {name: Marks(marked.values[kept], marked.grades) for name, marked in scores.items()}
    used = (find_column(table, "id", columns.id, required=False), find_text_column(table, columns.text).name)
    return MarkedEssays([essays[row] for row in kept], scores, left_out, used, tuple(others))


def joined(tables: Sequence[MarkedEssays], grades: Sequence[str] | None) -> MarkedEssays:
    """Several tables as one, under the first one's headings. A row that is repeated counts the last time."""
    if len(tables) == 1:
        return tables[0]
    rows, last = [], dict[tuple[str, str | None, str], int]()
    headings = [*tables[0].scores, *tables[0].raters]
    for number, table in enumerate(tables):
        own = [*table.scores, *table.raters]
        if len(own) != len(headings):
            raise ClsiError(Message("second_marking.other_raters", first=headings, other=own))
        rows += [(number, essay, [essay.cells[name] for name in own]) for essay in table.essays]
        last |= {(given_id(essay), essay.prompt, essay.text): number for essay in table.essays}
    kept = [
        (essay, cells)
        for number, essay, cells in rows
        if last[given_id(essay), essay.prompt, essay.text] == number
    ]
    if len(kept) < len(rows):
        logging.getLogger(__name__).info(Message("own_marks.repeated", count=len(rows) - len(kept)))
    essays = [
        replace(essay, cells=essay.cells | dict(zip(headings, cells, strict=True))) for essay, cells in kept
    ]
    places = [essay.place for essay in essays]
    scores = {
        name: parse_marks([cells[trait] for _, cells in kept], grades, places)
        for trait, name in enumerate(tables[0].scores)
    }
    ranges = [
        (np.nanmin(v), np.nanmax(v))
        for t in tables
        for v, own in list(t.scores.values())[:1]
        if not own and np.isfinite(v).any()
    ]
    if ranges and max(low for low, _ in ranges) > min(possible_limits(*span)[1] for span in ranges):
        raise ClsiError(Message("own_marks.scales", ranges=[f"{a:g}-{b:g}" for a, b in ranges]))
    used = tuple(name for table in tables for name in (*table.used_columns, *table.scores, *table.raters))
    left_out = [row for table in tables for row in table.left_out]
    return MarkedEssays(essays, scores, left_out, used, tables[0].raters)


def _strays(marks: np.ndarray, essays: Sequence[Essay]) -> list[int]:
    """Rows whose mark is beyond the limits that all marks show, and those that its own prompt's show."""
    if np.isfinite(marks).sum() < FEWEST_FOR_A_SPAN:
        return []
    low, high = limits_of(marks)
    far = np.flatnonzero((marks < low) | (marks > high)).tolist()
    limits = {
        prompt: limits_of(marks[[essay.prompt == prompt for essay in essays]])
        for prompt in {essays[row].prompt for row in far}
    }
    return [r for r in far if not limits[essays[r].prompt][0] <= marks[r] <= limits[essays[r].prompt][1]]


def _text_fault(essay: Essay, keep_blank: bool) -> str | None:
    if essay.problem or essay.text.strip():
        return essay.problem or next(iter(essay.doubts.values()), None)
    return None if keep_blank else Message("tables.blank_text")


def _mark_fault(column: str, cell: str, keep_blank: bool) -> str | None:
    if cell.strip():
        return Message("tables.no_mark", column=column, found=why_no_mark(cell))
    return None if keep_blank else Message("tables.blank_mark", column=column)


def read_references(path: Path | str, encoding: str | None = None) -> dict[str, list[str]]:
    """The reference answers to each prompt. With no prompt column, they stand under the empty prompt."""
    table = read_table(path, encoding)
    columns = Columns(text=find_column(table, "reference", required=False))
    references = defaultdict(list)
    for answer in table_essays(table, columns, encoding):
        if answer.problem:
            raise ClsiError(Message("tables.unread_reference", place=answer.place, cause=answer.problem))
        if answer.text.strip():
            references[answer.prompt or ""].append(answer.text)
    if not references:
        raise ClsiError(Message("tables.no_references", path=str(table.path)))
    return dict(references)
