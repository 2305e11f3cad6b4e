"""Where an assignment stands: how far the marking is, and what the machine has to offer."""

from collections.abc import Collection
from sqlite3 import Row
from typing import NamedTuple

from clsi.evaluation.track_record import TrackRecord, is_far_apart, track_record
from clsi.messages import Message
from clsi.scales.scale import Scale
from clsi.web.book import assignments, findings, suggestions, work
from clsi.web.book.file import Db
from clsi.web.book.texts import read_message
from clsi.web.marking.site import site, wording

FEWEST_MARKS = 10  # `FEWEST_ESSAYS`, whose module is too slow to import here


class Standing(NamedTuple):
    task: Row
    tally: Row
    scale: Scale | None
    fit: Row | None
    record: TrackRecord | None
    checking: bool
    fitting: bool
    failure: str | None

    @property
    def reliability(self) -> Message | None:
        """From the cross-validation, which serves until there is a track record."""
        return read_message(self.fit["reliability"]) if self.fit and self.fit["reliability"] else None

    def doubts(self, essay: Row, dismissed: Collection[str]) -> dict[str, str]:
        """Why it is worth another look, by code. A dismissal holds until there is a new kind of doubt."""
        doubts = {flag.code: flag.to(wording().lang) for flag in suggestions.flags_of(essay)}
        if self._is_far_apart(essay):
            gap = wording()("mark.far_apart", mark=essay["mark"], score=essay["score"])
            doubts = {f"far_apart {essay['mark']:g}": gap} | doubts
        return {code: text for code, text in doubts.items() if code not in dismissed}

    def _is_far_apart(self, essay: Row) -> bool:
        estimate = suggestions.estimate_of(essay)
        if not (estimate and self.scale) or essay["mark"] is None or essay["taken"]:
            return False
        return is_far_apart(essay["mark"], estimate, self.scale)


def scale_of(task: Row) -> Scale | None:
    return None if task["high"] is None else Scale(task["low"], task["high"], 1.0)


def standing(db: Db, assignment: int) -> Standing:
    """To look is to ask the machine to catch up. After a failure it waits to be asked again."""
    task, background = assignments.one_assignment(db, assignment), site().background
    checking, fitting = findings.has_unchecked(db, assignment), suggestions.is_stale(db, assignment)
    if (checking or fitting) and assignment not in background.failures:
        background.catch_up(assignment)
    scale = scale_of(task)
    return Standing(
        task,
        assignments.tally(db, assignment),
        scale,
        suggestions.last_fit(db, assignment),
        track_record(work.forecasts(db, assignment), scale) if scale else None,
        checking,
        fitting,
        background.failures.get(assignment),
    )
