"""Several raters' marks for one score, where not every rater marked every essay."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.files.tables.columns import require_column, usual_columns
from clsi.files.tables.mark_cells import Marks, parse_marks
from clsi.files.tables.reading import Table
from clsi.messages import Message


def rater_columns(table: Table, scores: Sequence[str], raters: Sequence[str]) -> tuple[list[str], list[str]]:
    """The score columns, of which the first is the first rater's, and the other raters' columns.

    Unless it is named, a usual score column counts only beside a single rater: beside two, it settles them.
    """
    named = [require_column(table, "other", name) for name in raters]
    names = [require_column(table, "score", name) for name in scores]
    if not names:
        unnamed = replace(table, header=[name for name in table.header if name not in named])
        alone = len(named) > 1 or (named and not usual_columns(unnamed, "score"))
        names = [named.pop(0) if alone else require_column(unnamed, "score")]
    others = [name for name in dict.fromkeys(named) if name != names[0]]
    if traits := set(others) & set(names):
        raise ClsiError(Message("audit.two_roles", column=min(traits)))
    if raters and not others:
        raise ClsiError(Message("second_marking.one_rater", column=names[0]))
    return names, others


def parse_ratings(essays: Sequence[Essay], columns: Sequence[str], grades: Sequence[str] | None) -> Marks:
    """(essays, raters). They are read together, since one rater may use a grade that another does not."""
    cells = [essay.cells[column] for essay in essays for column in columns]
    places = [Message("audit.cell", column=column, place=e.place) for e in essays for column in columns]
    values, order = parse_marks(cells, grades, places)
    return Marks(values.reshape(-1, len(columns)), order)


def with_first_marks(
    essays: Sequence[Essay], columns: Sequence[str], grades: Sequence[str] | None
) -> list[Essay]:
    """Where the first of `columns` has no mark, the next mark that there is moves into it."""
    first, moved = columns[0], []
    for essay, marks in zip(essays, parse_ratings(essays, columns, grades).values, strict=True):
        source = columns[np.isnan(marks).argmin()]
        moved.append(replace(essay, cells=essay.cells | {source: "", first: essay.cells[source]}))
    return moved
