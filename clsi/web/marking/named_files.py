"""Essays and a roster that the command line names.

To start again, she may well run the same command. That makes no second assignment, and undoes nothing that
she has since put right or deleted on the page. Files go straight in only if there is nothing to ask.
"""

import hashlib
import json
import logging
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from clsi.files.essays.reading import read_essays
from clsi.files.rosters.reading import read_roster
from clsi.files.tables.columns import Columns
from clsi.messages import Message
from clsi.web.book import assignments, pupils, rubrics
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Db
from clsi.web.book.mending import mending
from clsi.web.book.texts import storable
from clsi.web.marking import intake
from clsi.web.marking.reading import MAX_ESSAYS, Delivery, gathering_notices, transcriber
from clsi.web.marking.rubric_page import apply_rubric
from clsi.web.marking.site import Site
from clsi.web.marking.uploads import Upload

_log = logging.getLogger(__name__)


def read_named(
    inputs: Sequence[Path],
    roster: Path | None,
    columns: Columns,
    encoding: str | None,
    lm: Path | None = None,
    pages: int | None = None,
) -> Delivery:
    with gathering_notices() as notices:
        found = list(islice(read_essays(inputs, columns, encoding, others=True), MAX_ESSAYS + 1))
        listed = read_roster(roster, encoding).pupils if roster else []
    found = list(transcriber(lm, pages)(found, listed))
    column = columns.scores[0] if columns.scores else None
    return Delivery(found, listed, roster.stem if roster else "", column, notices)


def take_named(site: Site, delivery: Delivery, given: Particulars, class_name: str | None) -> str:
    """It gives the path of the page to open."""
    if not delivery.essays and not delivery.roster:
        return ""
    with mending(site.book) as mend:
        db, mend.what = mend.db, Message("mending.named")
        assignment = _earlier(db, delivery, given.title, class_name)
        name = assignments.one_assignment(db, assignment)["class_name"] if assignment else class_name
        name = name or _only_class(db, delivery)
        if not name or not _is_settled(db, name, delivery):
            upload = Upload(given if delivery.essays else None, assignment, name, delivery=delivery)
            return f"uploads/{site.uploads.add(upload)}"
        class_id = pupils.class_named(db, storable(name))
        if delivery.roster and not pupils.roster_of(db, class_id):
            intake.take_roster(db, class_id, delivery.roster)
            if assignment:
                assignments.enrol_class(db, assignment)
        if delivery.roster:
            pupils.set_roster_digest(db, class_id, digest_of_roster(delivery))
        if not delivery.essays:
            return ""
        assignment = assignment or assignments.add_assignment(
            db, class_id, intake.titled(given, delivery.essays)
        )
        site.notices[assignment] = _take_essays(db, assignment, delivery, given)
    site.background.catch_up(assignment)
    return f"assignments/{assignment}"


def _take_essays(db: Db, assignment: int, delivery: Delivery, given: Particulars) -> list[str]:
    task = assignments.one_assignment(db, assignment)
    if given.rubric and given.rubric != rubrics.rubric_of(task):
        if task["rubric"] or assignments.tally(db, assignment)["marked"]:
            _log.warning(Message("rubric_page.kept"))
        else:
            apply_rubric(db, task, task["version"], given.rubric)
    elif given.high is not None and task["high"] is None:
        new = given._replace(title=task["title"], day=task["day"], writers=task["writers"])
        assignments.change_assignment(db, assignment, task["version"], new)
    elif given.high is not None and (given.low, given.high) != (task["low"], task["high"]):
        _log.warning(Message("mark.range_kept", low=task["low"], high=task["high"]))
    if task["digest"] == digest_of_essays(delivery):
        return []
    assignments.set_essays_digest(db, assignment, digest_of_essays(delivery))
    told = intake.take_in(db, assignment, delivery._replace(roster=[]))
    for notice in told:
        _log.info(notice)
    return [*delivery.notices, *told]


def _earlier(db: Db, delivery: Delivery, title: str, class_name: str | None) -> int | None:
    """The one that has most of these essays, unless she names another title and never changed its own."""
    digest = digest_of_essays(delivery)
    same = [task for task in reversed(assignments.all_assignments(db)) if task["digest"] == digest]
    for task in same or [task for task, _ in intake.earlier_assignments(db, delivery.essays)]:
        if (title in ("", task["title"]) or task["version"]) and class_name in (None, task["class_name"]):
            return task["id"]
    return None


def _only_class(db: Db, delivery: Delivery) -> str | None:
    """The first class of a new book, or the one whose very roster she names."""
    if not (classes := pupils.classes(db)):
        return delivery.class_name or Message("mark.my_class")
    names = [one["name"] for one in classes if delivery.roster and _has_roster(db, one["id"], delivery)]
    is_named = any(one.name for one in delivery.roster)  # two classes may well have the same numbers
    return names[0] if len(names) == 1 and is_named else None


def _has_roster(db: Db, class_id: int, delivery: Delivery) -> bool:
    is_same_file = pupils.one_class(db, class_id)["digest"] == digest_of_roster(delivery)
    return is_same_file or set(pupils.roster_of(db, class_id)) == set(delivery.roster)


def _is_settled(db: Db, name: str, delivery: Delivery) -> bool:
    """A roster that would change the class's own is shown to her first."""
    class_id = pupils.class_called(db, name)
    if not (class_id and delivery.roster and pupils.roster_of(db, class_id)):
        return True
    return _has_roster(db, class_id, delivery)


def digest_of_essays(delivery: Delivery) -> str:
    return _digest([(essay.label, essay.text) for essay in delivery.essays])


def digest_of_roster(delivery: Delivery) -> str:
    return _digest(delivery.roster)


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
