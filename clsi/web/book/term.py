"""A class's marked essays, added up over its assignments."""

from collections import Counter
from dataclasses import dataclass, field
from sqlite3 import Row
from statistics import fmean

from clsi.web.book.assignments import all_assignments
from clsi.web.book.file import Db
from clsi.web.book.findings import error_counts


@dataclass
class Attainment:
    """Of a pupil or a class, in one assignment. Only marked essays count: she has read their corrections."""

    full_mark: float
    essays: list[int] = field(default_factory=list)
    marks: list[float] = field(default_factory=list)
    length: int = 0
    errors: Counter[str] = field(default_factory=Counter)

    @property
    def mark(self) -> float:
        return fmean(self.marks)

    @property
    def percent(self) -> float:
        return 100 * self.mark / (self.full_mark or 1)

    @property
    def error_rate(self) -> float:
        """In 1,000 characters."""
        return 1000 * self.errors.total() / (self.length or 1)


@dataclass
class Stage:
    task: Row
    whole: Attainment
    by_pupil: dict[int | None, Attainment]


def figures(term: list[Stage], pupil: int, name: str) -> list[float | None]:
    """None where the pupil has no marked essay."""
    return [getattr(stage.by_pupil.get(pupil), name, None) for stage in term]


def term_of(db: Db, class_id: int) -> list[Stage]:
    """The assignments that have marks, the earliest first."""
    tasks = [one for one in all_assignments(db) if one["class"] == class_id and one["high"] is not None]
    return [stage for task in tasks if (stage := _stage(db, task)).by_pupil]


def _stage(db: Db, task: Row) -> Stage:
    stage, errors = Stage(task, Attainment(task["high"]), {}), error_counts(db, task["id"])
    query = (
        "SELECT essay.id, pupil, length, mark FROM marking JOIN essay ON essay.id = marking.essay"
        " WHERE marking.assignment = ? AND mark IS NOT NULL"
    )
    for essay, pupil, length, mark in db.execute(query, [task["id"]]):
        for own in (stage.whole, stage.by_pupil.setdefault(pupil, Attainment(task["high"]))):
            own.essays.append(essay)
            own.marks.append(mark)
            own.length += length
            own.errors.update(errors.get(essay, {}))
    return stage
