"""Essays and rosters on their way into the book: what would become of them, and then taking them in."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePosixPath
from sqlite3 import Row
from typing import NamedTuple

from clsi.errors import ClsiError
from clsi.files.essays.essay import Essay
from clsi.files.essays.teachers_mark import MarkReader
from clsi.files.notices import listed
from clsi.files.rosters.matching import match_essays
from clsi.files.rosters.reading import without_strays
from clsi.files.tables.mark_cells import LARGEST_MARK
from clsi.files.tables.pupils import Pupil
from clsi.marking.rubrics.rubric import Rubric
from clsi.marking.rubrics.trait_columns import trait_marks
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.web.book import assignments, essays, pupils, rubrics, work
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Db
from clsi.web.book.texts import storable
from clsi.web.marking.reading import MAX_ESSAYS, Delivery


class Pairing(NamedTuple):
    """Whom an essay will go to."""

    essay: Essay
    pupil: Pupil | None
    candidates: Sequence[Pupil] = ()  # where it could be by several
    is_wanted: bool = True  # not if it is in the assignment already, or earlier in the upload


def particulars_today(title: str, limits: tuple[float, float] | None, writers: str) -> Particulars:
    low, high = limits or (0.0, None)
    if max(abs(low), abs(high or 0)) > LARGEST_MARK:
        raise ClsiError(Message("mark.range_too_wide", most=LARGEST_MARK))
    return Particulars(storable(title), date.today().isoformat(), low, high, writers)


def titled(particulars: Particulars, handed_in: Sequence[Essay]) -> Particulars:
    """If she gave no title, it is the one that most of the essays have."""
    titles = Counter(essay.prompt or Script(essay).title for essay in handed_in)
    common = next((title for title, count in titles.items() if 2 * count > len(handed_in)), None)
    title = particulars.title or common or Message("mark.untitled", day=particulars.day)
    return particulars._replace(title=storable(title))


def earlier_assignments(db: Db, handed_in: Sequence[Essay]) -> list[tuple[Row, int]]:
    """Those that these essays seem to be, or to be part of, with how many they have. The latest first."""
    digests, found = set(map(essays.digest_of, handed_in)) - {""}, []
    for task in reversed(assignments.all_assignments(db)):
        held = essays.digests_of(db, task["id"])
        if 2 * len(digests & held) > min(len(digests), len(held)):
            found.append((task, len(digests & held)))
    return found


def roster_for(db: Db, class_id: int | None, delivery: Delivery) -> list[Pupil]:
    """Those to whom its essays can go. It is empty if the class has never had a roster."""
    has_one = class_id and any(one["status"] != "unlisted" for one in pupils.pupils_of(db, class_id))
    return list(delivery.roster or (pupils.choice_of(db, class_id) if class_id and has_one else ()))


def pairings(db: Db, class_id: int | None, assignment: int | None, delivery: Delivery) -> list[Pairing]:
    """With no roster, a pupil whom the class does not know yet is named after the row or the file."""
    roster = roster_for(db, class_id, delivery)
    known = roster or (list(pupils.choice_of(db, class_id)) if class_id else [])
    handed_in = without_strays(delivery.essays, roster)
    matching = match_essays(handed_in, known)
    named = [None] * len(handed_in) if roster else _own_pupils(handed_in)
    held = _Held(essays.essays_of(db, assignment) if assignment else [], known)
    found = []
    for index, essay in enumerate(handed_in):
        candidates = matching.ambiguous.get(index, [])
        pupil = None if candidates else matching.matched.get(index) or named[index]
        found.append(Pairing(essay, pupil, candidates, held.add(essay, pupil)))
    return found


class _Held:
    """The same words are the same essay, unless another pupil handed them in: she must see that copy."""

    def __init__(self, rows: Sequence[Row], known: Sequence[Pupil]) -> None:
        writers = {writer for one in rows if (writer := essays.writer(one))}
        now = pupils.renumbered(list(writers), known)
        self._signs: dict[str, set[object]] = defaultdict(set)  # by digest: its files' names, and its writers
        for one in rows:
            writer = essays.writer(one)
            signs = {_file_name(essays.as_essay(one)), writer and now.get(writer, writer)} - {None}
            self._signs[essays.digest(one)] |= signs
            self._signs["any"] |= {_file_name(essays.as_essay(one))}
        self._in_book = set(self._signs)

    def add(self, essay: Essay, pupil: Pupil | None) -> bool:
        """Whether it is new. A file that cannot be read is not, if one of its name was dealt with."""
        name, digest = _file_name(essay), essays.digest_of(essay)
        signs = self._signs["any" if essay.problem and not digest else digest]
        if essay.id_is_ordinal and not pupil and digest in self._in_book:  # its sheet may have been sorted
            return False
        is_new = name not in signs and (bool(essay.problem) or pupil not in signs)
        if not essay.problem:
            signs |= {_file_name(essay), pupil} - {None}
        return is_new


def _file_name(essay: Essay) -> str:
    """Without its kind, or the mark that a second download leaves on it."""
    name = storable(essay.label if essay.pupil else essay.id)
    return re.sub(r"(?: ?[(（]\d+[)）]| - 副本| - Copy)*\.\w{2,5}$", "", re.sub(r"^.*?\.zip/", "", name))


def take_roster(db: Db, class_id: int, roster: Sequence[Pupil]) -> None:
    """Essays that are not yet anybody's on the roster are matched again."""
    if is_foreign(db, class_id, roster):
        raise ClsiError(Message("mark.other_roster", name=pupils.one_class(db, class_id)["name"]))
    pupils.set_roster(db, class_id, roster)
    match(db, class_id, essays.unclaimed(db, class_id))


def is_foreign(db: Db, class_id: int, roster: Sequence[Pupil]) -> bool:
    """Whether it is the roster of another class than this one, which is in use."""
    known = {one.name or one.number for one in pupils.roster_of(db, class_id)}
    shared = known & {one.name or one.number for one in roster}
    return bool(roster and known and not shared and essays.any_listed(db, class_id))


def match(db: Db, class_id: int, rows: Sequence[Row]) -> None:
    """Give essays that are in the book to their writers, where their names leave no doubt."""
    read = [replace(essays.as_essay(one), place=str(one["id"])) for one in rows]
    for pairing in pairings(db, class_id, None, Delivery(read, [])):
        if pairing.pupil:
            essays.give_to(db, int(pairing.essay.place), pupils.pupil_called(db, class_id, pairing.pupil))


def take_in(
    db: Db, assignment: int, delivery: Delivery, paired: Sequence[Pairing] | None = None
) -> list[str]:
    """It gives what the teacher should be told. `paired` is `pairings`, as she has put them right."""
    task = assignments.one_assignment(db, assignment)
    paired = pairings(db, task["class"], assignment, delivery) if paired is None else paired
    if delivery.roster:
        take_roster(db, task["class"], delivery.roster)
        assignments.enrol_unless_settled(db, assignment)
    fresh = [one for one in paired if one.is_wanted]
    if assignments.tally(db, assignment)["essays"] + len(fresh) > MAX_ESSAYS:
        raise ClsiError(Message("mark.too_many_essays", most=MAX_ESSAYS))
    one_prompt = len({essay.prompt for essay in delivery.essays if not essay.problem}) == 1
    marked, unusable, reader = 0, [], _mark_reader(delivery, task)
    rubric = rubrics.rubric_of(task)
    for essay, pupil, *_ in fresh:
        try:
            mark, traits = (
                _given_mark(essay, reader),
                trait_marks(essay, rubric) if rubric and not essay.problem else {},
            )
        except ClsiError:
            mark, traits = None, {}
            unusable.append(essay.label)
        marked += mark is not None
        added = essays.add_essay(db, assignment, replace(essay, prompt=None) if one_prompt else essay, mark)
        essays.give_to(db, added, pupil and pupils.pupil_called(db, task["class"], pupil))
        for name, points in traits.items():
            work.set_field(db, essays.one_essay(db, added), f"trait/{name}", points, None)
    _drop_replaced(db, assignment, fresh)
    pupils.tidy(db)
    counts = {"already_there": len(paired) - len(fresh), "marks_read": marked}
    notices = [Message(f"mark.{key}", count=count) for key, count in counts.items() if count]
    return [*notices, *([Message("mark.marks_unread", essays=listed(unusable))] if unusable else [])]


def _drop_replaced(db: Db, assignment: int, fresh: Sequence[Pairing]) -> None:
    """A file that could not be read gives way to its pupil's readable one, if later or of its name."""
    read = {(_file_name(one.essay), one.pupil) for one in fresh if not one.essay.problem}
    writers, brought = {pupil for _, pupil in read if pupil}, {_file_name(one.essay) for one in fresh}
    for one in essays.essays_of(db, assignment):
        is_empty = one["problem"] and not essays.digest(one)
        name, writer = _file_name(essays.as_essay(one)), essays.writer(one)
        if is_empty and ((name, writer) in read or (writer in writers and name not in brought)):
            essays.delete_essay(db, one["id"])


def _mark_reader(delivery: Delivery, task: Row) -> MarkReader:
    """Until she has given the full mark, the marks themselves show which of them cannot be one."""
    guessed = MarkReader.for_essays(delivery.essays, delivery.mark_column).limits[1]
    high = guessed if task["high"] is None else task["high"]
    return MarkReader((task["low"], high), (), delivery.mark_column)


def with_rubric(particulars: Particulars, rubric: Rubric | None) -> Particulars:
    """A rubric that the command line named sets the range of marks."""
    if not rubric:
        return particulars
    if not rubric.full:
        raise ClsiError(Message("rubric_page.no_traits"))
    if particulars.high is not None and (particulars.low, particulars.high) != (0, rubric.full):
        raise ClsiError(Message("rubric_page.sets_full", full=rubric.full))
    return particulars._replace(low=0.0, high=rubric.full, rubric=rubric)


def _given_mark(essay: Essay, reader: MarkReader) -> float | None:
    """Her own, where a sheet has a column of marks."""
    mark = None if essay.problem else reader(essay)
    return None if mark is None or math.isnan(mark) else mark


def _own_pupils(handed_in: Sequence[Essay]) -> list[Pupil | None]:
    """Named after the row or the file, or its folder if files share a name."""
    stems = Counter(PurePosixPath(essay.id).stem for essay in handed_in)

    def writer(essay: Essay) -> Pupil | None:
        if essay.pupil or essay.id_is_ordinal or not essay.id or re.search(r"#\d+$", essay.id):
            return essay.pupil and Pupil(*map(storable, essay.pupil))
        path = PurePosixPath(storable(essay.id))
        is_row = essay.cells and not re.fullmatch(r"\.[A-Za-z]\w{1,4}", path.suffix)
        name = essay.id if is_row else (stems[path.stem] > 1 and path.parent.name) or path.stem
        number = re.sub(r"\D.*", "", name)
        return Pupil(number, name[len(number) :].strip(" +-_.、")) if name else None

    return list(map(writer, handed_in))
