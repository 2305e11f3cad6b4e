"""A class's marked essays, added up over its assignments."""

from collections import Counter
from dataclasses import dataclass, field
from sqlite3 import Row
from statistics import fmean

from clsi.marking.script import Script
from clsi.web.book.assignments import all_assignments
from clsi.web.book.drafts import drafts_of
from clsi.web.book.essays import one_essay
from clsi.web.book.file import Db
from clsi.web.book.findings import error_counts
from clsi.web.book.scripts import undrafted


@dataclass
class Attainment:
    """Of a pupil or a class, in one assignment. Only marked essays count: she has read their corrections."""

    full_mark: float
    essays: list[int] = field(default_factory=list)
    marks: list[float] = field(default_factory=list)
    length: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    earlier: list[float] = field(default_factory=list)  # a pupil's marks for her earlier drafts
    graded: list[Script] = field(default_factory=list)  # its essays that were marked by a rubric

    @property
    def mark(self) -> float:
        return fmean(self.marks)

    @property
    def traits(self) -> dict[str, float]:
        """The mean of each."""
        marks = [one.grading.traits for one in self.graded if one.grading]
        return {name: fmean(own[name] for own in marks if name in own) for one in marks for name in one}

    @property
    def bands(self) -> Counter[str]:
        best_first = sorted(self.graded, key=lambda one: -(one.mark or 0))
        return Counter(one.band for one in best_first if one.band)

    @property
    def deductions(self) -> Counter[str]:
        """How many essays have each."""
        return Counter(
            one.code for script in self.graded if script.grading for one in script.grading.standing
        )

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
    """The assignments that have marks, the earliest first. All the drafts of one are a single stage."""
    tasks = {
        one["id"]: one for one in all_assignments(db) if one["class"] == class_id and one["high"] is not None
    }
    chains = {number: [one for one in drafts_of(db, number) if one in tasks] for number in tasks}
    stages = (
        _stage(db, [tasks[one] for one in chain]) for number, chain in chains.items() if chain[0] == number
    )
    return [stage for stage in stages if stage.by_pupil]


def _stage(db: Db, drafts: list[Row]) -> Stage:
    """Of each pupil's drafts, the last that is marked counts."""
    stage = Stage(drafts[0], Attainment(drafts[0]["high"]), {})
    for task in drafts:
        for pupil, own in _attainments(db, task).items():
            if before := stage.by_pupil.get(pupil):
                own.earlier = [*before.earlier, before.mark]
            stage.by_pupil[pupil] = own
    for own in stage.by_pupil.values():
        stage.whole.essays += own.essays
        stage.whole.marks += [mark * stage.whole.full_mark / (own.full_mark or 1) for mark in own.marks]
        stage.whole.length += own.length
        stage.whole.errors += own.errors
        stage.whole.graded += own.graded
    return stage


def _attainments(db: Db, task: Row) -> dict[int | None, Attainment]:
    by_pupil: dict[int | None, Attainment] = {}
    errors = error_counts(db, task["id"])
    query = (
        "SELECT essay.id, pupil, length, mark FROM marking JOIN essay ON essay.id = marking.essay"
        " WHERE marking.assignment = ? AND mark IS NOT NULL"
    )
    for essay, pupil, length, mark in db.execute(query, [task["id"]]).fetchall():
        own = by_pupil.setdefault(pupil, Attainment(task["high"]))
        own.essays.append(essay)
        own.marks.append(mark)
        own.length += length
        own.errors.update(errors.get(essay, {}))
        own.graded += [undrafted(db, one_essay(db, essay))] if task["rubric"] else []
    return by_pupil
