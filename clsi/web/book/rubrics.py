"""An assignment's rubric, and her marks by trait.

A mark is stored as a number like any other. It counts as the sum of the traits for as long as it equals their
sum less the deductions, and only her own edit of that essay, or a new rubric that she agrees to, moves it.
"""

import functools
import json
from collections.abc import Iterable
from dataclasses import replace
from sqlite3 import Row
from typing import Any

from clsi.marking.rubrics.applying import by_traits
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.script import Script
from clsi.web.book.file import Db
from clsi.web.book.texts import as_stored


def rubric_of(row: Row) -> Rubric | None:
    """Of an assignment, or of one of its essays."""
    return _parsed(row["rubric"]) if row["rubric"] else None


@functools.lru_cache(64)
def _parsed(stored: str) -> Rubric:
    return Rubric.of(json.loads(stored))


def set_rubric(db: Db, assignment: int, rubric: Rubric | None) -> None:
    db.execute(
        "UPDATE assignment SET rubric = ? WHERE id = ?", [rubric and as_stored(rubric.tree()), assignment]
    )


def rubrics_in_use(db: Db) -> list[Row]:
    """The latest assignment that has each."""
    query = "SELECT max(id) AS id, title, rubric FROM assignment WHERE rubric NOT NULL GROUP BY rubric"
    return db.execute(f"{query} ORDER BY 1 DESC").fetchall()


def keyed(db: Db, essay_id: int, field: str) -> dict[str, Any]:
    """The values of a field of her work, such as `trait`, by their keys."""
    query = "SELECT field, value FROM work WHERE essay = ? AND field GLOB ? AND value NOT NULL"
    rows = db.execute(query, [essay_id, f"{field}/*"])
    return {name.partition("/")[2]: json.loads(value) for name, value in rows}


def traits_of(db: Db, essay_id: int, rubric: Rubric) -> dict[str, float]:
    """Those that fit this rubric. The others are kept, in case she goes back to the one that they fitted."""
    marks = keyed(db, essay_id, "trait")
    return {
        one.name: marks[one.name] for one in rubric.traits if marks.get(one.name, one.full + 1) <= one.full
    }


def graded(db: Db, essay: Row, script: Script) -> Script:
    if not (rubric := rubric_of(essay)):
        return script
    waived = [code for code, is_waived in keyed(db, essay["id"], "waived").items() if is_waived]
    grading = by_traits(
        replace(script, mark=None), rubric, traits_of(db, essay["id"], rubric), waived
    ).grading
    assert grading
    return replace(
        script, grading=grading._replace(taken_off=script.is_marked and grading.total == script.mark)
    )


def by_same_traits(db: Db, lessons: Iterable[Row], rubric: Rubric) -> list[tuple[Row, dict[str, float]]]:
    """Those of these essays that she marked on every one of this rubric's traits, with those marks."""
    wanted = {(trait.name, trait.full) for trait in rubric.traits}
    alike = (
        one for one in lessons if (own := rubric_of(one)) and wanted <= {(t.name, t.full) for t in own.traits}
    )
    marked = ((one, traits_of(db, one["id"], rubric)) for one in alike)
    return [(one, marks) for one, marks in marked if len(marks) == len(wanted)]
