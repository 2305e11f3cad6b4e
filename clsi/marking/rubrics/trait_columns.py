"""Marks by trait in a teacher's sheet."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from clsi.errors import ClsiError
from clsi.files.cells import is_number
from clsi.files.essays.essay import Essay
from clsi.files.essays.teachers_mark import with_final_marks
from clsi.files.essays.training_sets import MarkedEssays
from clsi.files.headings import heading_key
from clsi.files.notices import refuse_outside
from clsi.files.tables.columns import Columns, holds_numbers, usual_columns
from clsi.files.tables.mark_cells import Marks, parse_marks
from clsi.files.tables.reading import Table
from clsi.marking.rubrics.rubric import Rubric, Trait
from clsi.messages import Message

# The name of a model's main score if that is the sum of traits, from which nothing has been deducted.
SUM = "sum_of_traits"


def trait_marks(essay: Essay, rubric: Rubric) -> dict[str, float]:
    """Those in its row. A column called 内容 may hold the essay itself, and is then no mark."""
    marks = {}
    for trait, heading in _headings(rubric, [name for name, cell in essay.cells.items() if is_number(cell)]):
        values, _ = parse_marks([essay.cells[heading]])
        refuse_outside(heading, values, [essay.place], (0, trait.full))
        if not math.isnan(values[0]):
            marks[trait.name] = float(values[0])
    return marks


def score_columns(table: Table, rubric: Rubric, columns: Columns) -> tuple[Table, Columns]:
    """To learn: the whole mark where the table has it, and then the traits."""
    table = table if columns.scores else with_final_marks(table, None)
    found = _headings(rubric, [name for name in table.header if holds_numbers(table, name)])
    traits = [heading for _, heading in found]
    whole = [name for name in columns.scores or usual_columns(table, "score") if name not in traits]
    if not traits or (len(whole) > 1 and not columns.scores):
        return table, columns
    if not whole and (
        lacking := [trait.name for trait in rubric.traits if trait not in [t for t, _ in found]]
    ):
        raise ClsiError(Message("rubric.no_column", path=str(table.path), names=lacking))
    return table, replace(columns, scores=(*whole, *traits))


def under_rubric(marked: MarkedEssays, rubric: Rubric) -> MarkedEssays:
    """With the traits under the rubric's names, and their sum first if there is no whole mark."""
    places, traits = [essay.place for essay in marked.essays], {}
    scores = dict(marked.scores)
    for trait, heading in _headings(rubric, marked.scores):
        traits[trait.name] = scores.pop(heading)
        refuse_outside(heading, traits[trait.name].values, places, (0, trait.full))
    for heading, marks in list(scores.items())[:1]:
        if rubric.full and not marks.grades:
            refuse_outside(heading, marks.values, places, (0, rubric.full))
    scores = scores or {SUM: Marks(np.sum([marks.values for marks in traits.values()], axis=0), ())}
    return marked._replace(scores=scores | traits, used_columns=(*marked.used_columns, *marked.scores))


def _headings(rubric: Rubric, headings: Iterable[str]) -> list[tuple[Trait, str]]:
    """内容（20分） and 内容得分 head the trait 内容. 内容_得分 is a result of `score`."""
    by_key = {heading_key(heading): heading for heading in headings if "_" not in heading}
    keys = ((trait, heading_key(trait.name) + end) for trait in rubric.traits for end in ("", "分", "得分"))
    return list({trait.name: (trait, by_key[key]) for trait, key in keys if key in by_key}.values())
