"""Essays and rosters on their way into the book."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath
from sqlite3 import Row
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay
from clsi.files.essays.teachers_mark import own_mark
from clsi.files.notices import listed
from clsi.files.rosters.matching import match_essays
from clsi.files.tables.mark_cells import LARGEST_MARK, parse_marks
from clsi.files.tables.pupils import Pupil
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.web.book import assignments, essays, pupils
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Db
from clsi.web.book.texts import storable

MAX_ESSAYS = 5_000  # in an assignment


class Delivery(NamedTuple):
    essays: Sequence[Essay]
    roster: Sequence[Pupil]
    roster_name: str = ""
    mark_column: str | None = None


def new_assignment(db: Db, delivery: Delivery, particulars: Particulars, class_name: str = "") -> int:
    title = particulars.title or _common_title(delivery.essays)
    untitled = Message("mark.untitled", day=particulars.day)
    class_id = pupils.class_named(db, class_name) if class_name else likely_class(db, delivery)
    return assignments.add_assignment(db, class_id, particulars._replace(title=storable(title or untitled)))


def _common_title(handed_in: Sequence[Essay]) -> str | None:
    titles = Counter(essay.prompt or Script(essay).title for essay in handed_in)
    return next((title for title, count in titles.items() if 2 * count > len(handed_in)), None)


def likely_class(db: Db, delivery: Delivery) -> int:
    """The one that has most of the roster's pupils, or without a roster, most of the essays' writers."""
    rosters = {one["id"]: list(pupils.roster_of(db, one["id"])) for one in pupils.classes(db)}
    if not delivery.roster and rosters:
        sample = delivery.essays[:100]
        return max(rosters, key=lambda one: len(match_essays(sample, rosters[one]).matched))
    if delivery.roster:
        shared = {one: _in_common(known, delivery.roster) for one, known in rosters.items()}
        if shared and 2 * max(shared.values()) > len(delivery.roster):
            return max(shared, key=shared.__getitem__)
        if len(rosters) == 1 and not any(rosters.values()):
            return next(iter(rosters))
    name = stem = storable(delivery.roster_name) or str(Message("mark.my_class"))
    taken, number = {one["name"] for one in pupils.classes(db)}, 1
    while name in taken:
        name = f"{stem} ({(number := number + 1)})"
    return pupils.class_named(db, name)


def _in_common(known: Sequence[Pupil], roster: Sequence[Pupil]) -> int:
    return len({one.name or one.number for one in known} & {one.name or one.number for one in roster})


def take_roster(db: Db, class_id: int, roster: Sequence[Pupil]) -> None:
    """Essays that are not yet anybody's on the roster are matched again."""
    known = list(pupils.roster_of(db, class_id))
    if known and not _in_common(known, roster) and essays.any_listed(db, class_id):
        raise ClsiError(Message("mark.other_roster", name=pupils.one_class(db, class_id)["name"]))
    pupils.set_roster(db, class_id, roster)
    _match(db, class_id, essays.unclaimed(db, class_id))
    pupils.tidy(db)


def take_in(db: Db, assignment: int, delivery: Delivery) -> list[Message]:
    """What the teacher should be told. An essay that is there already is not added again."""
    task = assignments.one_assignment(db, assignment)
    if delivery.roster:
        take_roster(db, task["class"], delivery.roster)
    held = {_identity(essays.as_essay(one)) for one in essays.essays_of(db, assignment)}
    mended = {(name, "") for name, _ in held}
    fresh = [
        essay for essay in delivery.essays if _identity(essay) not in (mended if essay.problem else held)
    ]
    if len(held) + len(fresh) > MAX_ESSAYS:
        raise ClsiError(Message("mark.too_many_essays", most=MAX_ESSAYS))
    one_prompt = len({essay.prompt for essay in delivery.essays if not essay.problem}) == 1
    added, marked, unusable = [], 0, []
    for essay in fresh:
        try:
            mark = _given_mark(essay, task, delivery.mark_column)
        except ClsiError:
            mark = None
            unusable.append(essay.label)
        marked += mark is not None
        kept = replace(essay, prompt=None) if one_prompt else essay
        added.append(essays.add_essay(db, assignment, kept, mark))
    rows = [essays.one_essay(db, one) for one in added]
    _match(db, task["class"], rows)
    if not pupils.roster_of(db, task["class"]):
        for one, pupil in zip(rows, _own_pupils(fresh), strict=True):
            essays.give_to(db, one["id"], pupil and pupils.pupil_called(db, task["class"], pupil))
    counts = {"already_there": len(delivery.essays) - len(fresh), "marks_read": marked}
    notices = [Message(f"mark.{key}", count=count) for key, count in counts.items() if count]
    return notices + ([Message("mark.marks_unread", essays=listed(unusable))] if unusable else [])


def replace_unread(db: Db, unread: Row, text: str, files: Sequence[Essay]) -> None:
    """One essay keeps the name, and so the pupil, of the file that it replaces."""
    if not files and not text.strip():
        raise ClsiError(Message("mark.no_essays"))
    if len(text) > MAX_ESSAY_LENGTH:
        raise ClsiError(Message("mark.too_long", most=MAX_ESSAY_LENGTH))
    if len(files) == 1 and files[0].problem:
        raise ClsiError(files[0].problem)
    if len(files) <= 1:
        text = files[0].text if files else text.replace("\r\n", "\n")
        files = [replace(essays.as_essay(unread), text=text, problem=None)]
    take_in(db, unread["assignment"], Delivery(files, []))
    essays.delete_essay(db, unread["id"])


def particulars_today(title: str, limits: tuple[float, float] | None, writers: str) -> Particulars:
    low, high = limits or (0.0, None)
    if max(abs(low), abs(high or 0)) > LARGEST_MARK:
        raise ClsiError(Message("mark.range_too_wide", most=LARGEST_MARK))
    return Particulars(storable(title), date.today().isoformat(), low, high, writers)


def _identity(essay: Essay) -> tuple[str, str]:
    return storable(PurePosixPath(essay.label).name), storable(essay.text)


def _given_mark(essay: Essay, task: Row, column: str | None) -> float | None:
    """Her own, where a sheet has a column of marks."""
    if essay.problem or not (cell := own_mark(essay.cells, column, "", ())):
        return None
    (mark,), grades = parse_marks([cell])
    if math.isnan(mark):
        return None
    if grades or not task["low"] <= mark <= (math.inf if task["high"] is None else task["high"]):
        raise ClsiError(cell)
    return float(mark)


def _match(db: Db, class_id: int, rows: list[Row]) -> None:
    roster = pupils.roster_of(db, class_id)
    if roster:
        for index, pupil in match_essays(list(map(essays.as_essay, rows)), list(roster)).matched.items():
            essays.give_to(db, rows[index]["id"], roster[pupil])


def _own_pupils(handed_in: Sequence[Essay]) -> list[Pupil | None]:
    """With no roster, a pupil is named after the row or the file, or its folder if files share a name."""
    stems = Counter(PurePosixPath(essay.id).stem for essay in handed_in)

    def writer(essay: Essay) -> Pupil | None:
        if essay.pupil or essay.id_is_ordinal or not essay.id or re.search(r"#\d+$", essay.id):
            return essay.pupil
        path = PurePosixPath(storable(essay.id))
        name = essay.id if essay.cells else path.parent.name if stems[path.stem] > 1 else path.stem
        number = re.sub(r"\D.*", "", name)
        return Pupil(number, name[len(number) :].strip(" +-_.、")) if name else None

    return list(map(writer, handed_in))
