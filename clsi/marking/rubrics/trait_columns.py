"""Marks by trait in a teacher's sheet."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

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
from clsi.model.trait_sums import SUM, varied


def trait_marks(essay: Essay, rubric: Rubric) -> dict[str, float]:
    """Those in its row. A column called 内容 may hold the essay itself, and is then no mark."""
    marks = {}
    for trait, heading in _headings(rubric, [name for name, cell in essay.cells.items() if is_number(cell)]):
        values, _ = parse_marks([essay.cells[heading]])
        refuse_outside(heading, values, [essay.place], (0, trait.full))
        if not math.isnan(values[0]):
            marks[trait.name] = float(values[0])
    return marks


def with_traits(columns: Columns, rubric: Rubric) -> Columns:
    """So that a roster or a mark sheet passes on its marks by trait."""
    return replace(columns, traits=frozenset(key for _, key in _keys(rubric)))


def score_columns(tables: Sequence[Table], rubric: Rubric, columns: Columns) -> list[tuple[Table, Columns]]:
    """To learn: the whole mark if every table has it, and then the traits that every table has."""
    tables = [table if columns.scores else with_final_marks(table, None) for table in tables]
    traits = [
        dict(_headings(rubric, filter(partial(holds_numbers, table), table.header))) for table in tables
    ]
    if not any(traits):
        return [(table, columns) for table in tables]
    wholes = [
        _whole_marks(table, columns, list(own.values())) for table, own in zip(tables, traits, strict=True)
    ]
    if any(len(whole) > 1 for whole in wholes) and not columns.scores:
        return [(table, columns) for table in tables]  # whose reader asks which is meant
    shared = [trait for trait in rubric.traits if all(trait in own for own in traits)]
    chosen = []
    for table, whole, own in zip(tables, wholes, traits, strict=True):
        if not all(wholes) and (lacking := [trait.name for trait in rubric.traits if trait not in own]):
            key = "rubric.traits_alone" if whole else "rubric.no_column"
            raise ClsiError(Message(key, path=str(table.path), names=lacking))
        names = (*(whole if all(wholes) else ()), *(own[trait] for trait in shared))
        chosen.append((table, replace(columns, scores=names)))
    return chosen


def _whole_marks(table: Table, columns: Columns, traits: Sequence[str]) -> list[str]:
    """Not a column that she left blank for most of the essays that she marked by trait."""
    names = [name for name in columns.scores or usual_columns(table, "score") if name not in traits]
    rows = [row.cells for row in table.rows() if traits and all(is_number(row.cells[one]) for one in traits)]
    return [name for name in names if columns.scores or 2 * sum(bool(row[name]) for row in rows) >= len(rows)]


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
    learnt = varied({name: marks.values for name, marks in traits.items()})
    return marked._replace(
        scores=scores | {name: traits[name] for name in learnt},
        used_columns=(*marked.used_columns, *marked.scores),
    )


def _headings(rubric: Rubric, headings: Iterable[str]) -> list[tuple[Trait, str]]:
    """内容（20分） and 内容得分 head the trait 内容. 内容_得分 is a result of `score`."""
    by_key = {heading_key(heading): heading for heading in headings if "_" not in heading}
    return list({trait.name: (trait, by_key[key]) for trait, key in _keys(rubric) if key in by_key}.values())


def _keys(rubric: Rubric) -> list[tuple[Trait, str]]:
    return [(trait, heading_key(trait.name) + end) for trait in rubric.traits for end in ("", "分", "得分")]
