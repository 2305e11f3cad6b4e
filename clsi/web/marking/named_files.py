"""Essays and a roster that the command line names.

To start again, she may well run the same command. That makes no second assignment, and undoes nothing that
she has since put right or deleted on the page.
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
from clsi.web.book import assignments, essays, pupils
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Db
from clsi.web.book.texts import storable
from clsi.web.marking import intake
from clsi.web.marking.intake import Delivery
from clsi.web.marking.uploads import gathering_notices

_log = logging.getLogger(__name__)


def read_named(
    inputs: Sequence[Path], roster: Path | None, columns: Columns, encoding: str | None
) -> tuple[Delivery, list[str]]:
    with gathering_notices() as notices:
        found = list(islice(read_essays(inputs, columns, encoding), intake.MAX_ESSAYS + 1))
        listed = read_roster(roster, encoding).pupils if roster else []
    column = columns.scores[0] if columns.scores else None
    return Delivery(found, listed, roster.stem if roster else "", column), notices


def take_named(db: Db, delivery: Delivery, given: Particulars) -> tuple[int | None, list[Message] | None]:
    """The assignment, if there are essays, and what to tell of them, if they are new."""
    if not delivery.essays:
        if delivery.roster:
            _take_roster(db, intake.likely_class(db, delivery), delivery)
        return None, None
    digest = _digest([(essay.label, essay.text) for essay in delivery.essays])
    assignment = _earlier(db, delivery, given.title, digest) or intake.new_assignment(db, delivery, given)
    task = assignments.one_assignment(db, assignment)
    if given.high is not None and task["high"] is None:
        new = given._replace(title=task["title"], day=task["day"], writers=task["writers"])
        assignments.change_assignment(db, assignment, task["version"], new)
    elif given.high is not None and (given.low, given.high) != (task["low"], task["high"]):
        _log.warning(Message("mark.range_kept", low=task["low"], high=task["high"]))
    if delivery.roster:
        _take_roster(db, task["class"], delivery)
    if task["digest"] == digest:
        return assignment, None
    assignments.set_essays_digest(db, assignment, digest)
    return assignment, intake.take_in(db, assignment, delivery._replace(roster=[]))


def _earlier(db: Db, delivery: Delivery, title: str, digest: str) -> int | None:
    """The one that has most of these essays, unless she names another title and never changed its own."""
    texts = {storable(essay.text) for essay in delivery.essays} - {""}
    for task in reversed(assignments.all_assignments(db)):
        if title in ("", task["title"]) or task["version"]:
            held = essays.texts_of(db, task["id"]) - {""}
            if task["digest"] == digest or 2 * len(texts & held) > min(len(texts), len(held)):
                return task["id"]
    return None


def _take_roster(db: Db, class_id: int, delivery: Delivery) -> None:
    if pupils.one_class(db, class_id)["digest"] != (digest := _digest(delivery.roster)):
        intake.take_roster(db, class_id, delivery.roster)
        pupils.set_roster_digest(db, class_id, digest)


def _digest(values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()
