"""An assignment: what is to be put right, the class's marks, and its settings."""

from collections import Counter
from dataclasses import replace
from sqlite3 import Row
from typing import Any

import numpy as np
from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.files.rosters.matching import match_essays
from clsi.messages import Message
from clsi.report.classroom import spread
from clsi.scales.scale import Scale
from clsi.web.book import assignments, essays, findings, pupils, suggestions
from clsi.web.book.file import Conflict, Db
from clsi.web.marking import forms, intake
from clsi.web.marking.site import page, site
from clsi.web.marking.standing import FEWEST_MARKS, Standing, standing
from clsi.web.marking.uploads import gathering_notices, uploaded

MOST_SHOWN = 50  # of each kind of thing to put right; the others follow as these are dealt with

routes = Blueprint("assignment", __name__)


@routes.get("/assignments/<id:assignment>")
def show(assignment: int) -> str:
    with site().book.reading() as db:
        state, rows = standing(db, assignment), essays.essays_of(db, assignment)
        errors, loose_ends = findings.error_counts(db, assignment), _loose_ends(db, state.task, rows)
    readable = [one for one in rows if not one["problem"]]
    marks = np.array([one["mark"] for one in readable if one["mark"] is not None])
    return page(
        "assignment.html",
        **loose_ends,
        state=state,
        stamp=_stamp(state),
        essays=readable,
        errors=errors,
        doubtful=[one for one in readable if suggestions.flags_of(one) or state.is_far_apart(one)],
        spread=_spread(marks, state.scale) if state.scale and len(marks) else [],
        notices=site().notices.get(assignment, []),
        label=essays.label,
        flags_of=suggestions.flags_of,
        most=MOST_SHOWN,
        fewest=FEWEST_MARKS,
    )


def _spread(marks: np.ndarray, scale: Scale) -> list[tuple[str, int]]:
    scale = replace(scale, step=0.5) if (marks % 1).any() else scale
    return spread(scale.round(marks), scale)


def _loose_ends(db: Db, task: Row, rows: list[Row]) -> dict[str, Any]:
    roster = pupils.roster_of(db, task["class"])
    readable = [one for one in rows if not one["problem"]]
    unmatched = [one for one in readable if roster and one["status"] in (None, "unlisted")]
    counts = Counter((one["pupil"], one["prompt"]) for one in readable)
    repeated = [
        one for one in readable if one["status"] == "listed" and counts[one["pupil"], one["prompt"]] > 1
    ]
    handed_in = {one["pupil"] for one in rows}
    ambiguous = match_essays(list(map(essays.as_essay, unmatched[:MOST_SHOWN])), list(roster)).ambiguous
    return {
        "roster": roster,
        "unread": [(one, essays.as_essay(one).problem) for one in rows if one["problem"]],
        "unmatched": [(one, ambiguous.get(index, [])) for index, one in enumerate(unmatched)],
        "repeated": repeated,
        "absent": [pupil for pupil, pupil_id in roster.items() if pupil_id not in handed_in],
    }


def _stamp(state: Standing) -> str:
    """It changes when the page would."""
    return str([*state.tally, *(state.fit or ()), state.checking, state.fitting, bool(state.failure)])


@routes.get("/assignments/<id:assignment>/stamp")
def stamp(assignment: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        return {"stamp": _stamp(standing(db, assignment))}


@routes.get("/assignments/<id:assignment>/start")
def start(assignment: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        essay = essays.first_to_mark(db, assignment)
    return redirect(
        url_for("essay.show", essay_id=essay) if essay else url_for(".show", assignment=assignment)
    )


@routes.post("/assignments/<id:assignment>")
def change(assignment: int) -> ResponseReturnValue:
    particulars = forms.particulars()._replace(title=forms.line("title", required=True))
    with site().book.writing() as db:
        assignments.change_assignment(db, assignment, forms.whole_number("version"), particulars)
    return {}


@routes.post("/assignments/<id:assignment>/files")
def add_files(assignment: int) -> ResponseReturnValue:
    with gathering_notices() as notices:
        delivery = uploaded()
    if not delivery.essays and not delivery.roster:
        raise ClsiError(Message("mark.no_essays"))
    with site().book.writing() as db:
        notices += intake.take_in(db, assignment, delivery)
    site().notices[assignment] = notices
    return {}


@routes.post("/assignments/<id:assignment>/retry")
def retry(assignment: int) -> ResponseReturnValue:
    site().background.catch_up(assignment)
    return {}


@routes.post("/assignments/<id:assignment>/seen")
def dismiss(assignment: int) -> ResponseReturnValue:
    site().notices.pop(assignment, None)
    return {}


@routes.post("/assignments/<id:assignment>/delete")
def delete(assignment: int) -> ResponseReturnValue:
    with site().book.erasing() as db:
        assignments.delete_assignment(db, assignment)
    site().notices.pop(assignment, None)
    return {"go": url_for("home.show")}


@routes.post("/essays/<id:essay_id>/replacement")
def replace_unread(essay_id: int) -> ResponseReturnValue:
    """A file that could not be read gives way to another, or to its text."""
    text, files = request.form.get("text", ""), uploaded().essays
    with site().book.writing() as db:
        unread = essays.one_essay(db, essay_id)
        if not unread["problem"]:
            raise Conflict
        intake.replace_unread(db, unread, text, files)
    return {}


@routes.post("/essays/<id:essay_id>/pupil")
def choose_pupil(essay_id: int) -> ResponseReturnValue:
    """One of the class, or with none chosen, a new one."""
    with site().book.writing() as db:
        essay = essays.one_essay(db, essay_id)
        class_id = assignments.one_assignment(db, essay["assignment"])["class"]
        if (essay["pupil"] or 0) != forms.whole_number("was"):
            raise Conflict
        if forms.line("pupil"):
            pupil = forms.one_of(forms.whole_number("pupil"), pupils.choice_of(db, class_id).values())
        else:
            add = pupils.enrol if pupils.roster_of(db, class_id) else pupils.pupil_called
            pupil = add(db, class_id, forms.pupil())
        essays.give_to(db, essay_id, pupil)
        pupils.tidy(db)
    return {}


@routes.post("/essays/<id:essay_id>/delete")
def delete_essay(essay_id: int) -> ResponseReturnValue:
    with site().book.erasing() as db:
        assignment = essays.one_essay(db, essay_id)["assignment"]
        essays.delete_essay(db, essay_id)
    return {"go": url_for(".show", assignment=assignment)}
