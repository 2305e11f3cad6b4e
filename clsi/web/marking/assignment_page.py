"""An assignment: what is to be put right, the class's marks, and its settings."""

from collections import Counter
from dataclasses import replace
from sqlite3 import Row
from typing import Any

import numpy as np
from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from clsi.files.rosters.matching import match_essays
from clsi.report.classroom import spread
from clsi.scales.scale import Scale
from clsi.web.book import assignments, drafts, essays, findings, pupils, work
from clsi.web.book.file import Db
from clsi.web.marking.reader_page import status_html
from clsi.web.marking.site import page, site
from clsi.web.marking.standing import FEWEST_MARKS, standing

MOST_SHOWN = 50  # of each kind of thing to put right; the others follow as these are dealt with

routes = Blueprint("assignment", __name__)


@routes.get("/assignments/<id:assignment>")
def show(assignment: int) -> str:
    with site().book.reading() as db:
        state, rows = standing(db, assignment), essays.essays_of(db, assignment)
        errors, loose_ends = findings.error_counts(db, assignment), _loose_ends(db, state.task, rows)
        dismissed, classes = work.kept_in(db, assignment, "dismissed"), pupils.classes(db)
        firsts, second = drafts.possible_firsts(db, state.task), drafts.second_draft_of(db, assignment)
        reader = status_html(db, state.task)
    readable = [one for one in rows if not one["problem"]]
    marks = np.array([one["mark"] for one in readable if one["mark"] is not None])
    return page(
        "assignment.html",
        **loose_ends,
        state=state,
        reader=reader,
        classes=classes,
        firsts=firsts,
        has_second_draft=second is not None,
        essays=readable,
        errors=errors,
        doubts={one["id"]: state.doubts(one, dismissed.get(one["id"], [])) for one in readable},
        dismissed=dismissed,
        unopened=sum(not one["opened"] and one["comment"] is None for one in readable),
        spread=_spread(marks, state.scale) if state.scale and len(marks) else [],
        notices=site().notices.get(assignment, []),
        label=essays.label,
        most=MOST_SHOWN,
        fewest=FEWEST_MARKS,
    )


def _spread(marks: np.ndarray, scale: Scale) -> list[tuple[str, int]]:
    scale = replace(scale, step=0.5) if (marks % 1).any() else scale
    return spread(scale.round(marks), scale)


def _loose_ends(db: Db, task: Row, rows: list[Row]) -> dict[str, Any]:
    roster, choice = pupils.roster_of(db, task["class"]), pupils.choice_of(db, task["class"])
    readable, enrolled = [one for one in rows if not one["problem"]], assignments.enrolled(db, task["id"])
    unmatched = [one for one in readable if choice and one["pupil"] not in choice.values()]
    counts = Counter((one["pupil"], one["prompt"]) for one in readable if one["pupil"] in choice.values())
    ambiguous = match_essays(list(map(essays.as_essay, unmatched[:MOST_SHOWN])), list(choice)).ambiguous
    clashes, members = work.kept_in(db, task["id"], "clash/*"), {one["id"] for one in enrolled}
    return {
        "roster": choice,
        "has_roster": bool(roster),
        "unread": [(one, essays.as_essay(one).problem) for one in rows if one["problem"]],
        "unmatched": [(one, ambiguous.get(index, [])) for index, one in enumerate(unmatched)],
        "repeated": [one for one in readable if counts[one["pupil"], one["prompt"]] > 1],
        "clashing": [one for one in readable if one["id"] in clashes],
        "absent": {pupils.as_pupil(one): one["id"] for one in enrolled if not one["handed_in"]},
        "unenrolled": {pupil: number for pupil, number in roster.items() if number not in members},
    }


@routes.get("/assignments/<id:assignment>/start")
def start(assignment: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        essay = essays.first_to_mark(db, assignment)
    return redirect(
        url_for("essay.show", essay_id=essay) if essay else url_for(".show", assignment=assignment)
    )


@routes.post("/assignments/<id:assignment>/retry")
def retry(assignment: int) -> ResponseReturnValue:
    site().background.catch_up(assignment)
    return {}


@routes.post("/assignments/<id:assignment>/seen")
def dismiss(assignment: int) -> ResponseReturnValue:
    site().notices.pop(assignment, None)
    return {}
