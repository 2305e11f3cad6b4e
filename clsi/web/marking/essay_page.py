"""The marking page. It is loaded once; after that the script fetches one essay's view at a time."""

from typing import Any

from flask import Blueprint, get_template_attribute, url_for
from flask.typing import ResponseReturnValue

from clsi.feedback.results import TYPES
from clsi.marking.findings import PRAISE
from clsi.marking.script import Script, in_order
from clsi.report.feedback import change
from clsi.report.manuscript import essay_html
from clsi.report.wording import Wording
from clsi.web.book import essays, pupils, suggestions
from clsi.web.book.file import Db, Gone
from clsi.web.book.work import save_work, work_on
from clsi.web.marking import forms
from clsi.web.marking.script import script_of
from clsi.web.marking.site import page, site, wording
from clsi.web.marking.standing import FEWEST_MARKS, standing

routes = Blueprint("essay", __name__)


@routes.get("/essays/<id:essay_id>")
def show(essay_id: int) -> str:
    with site().book.reading() as db:
        view, state = _view(db, essay_id), standing(db, essays.one_essay(db, essay_id)["assignment"])
        roster = pupils.choice_of(db, state.task["class"])
    return page("marking.html", view=view, task=state.task, roster=roster, types=TYPES)


@routes.get("/essays/<id:essay_id>/view")
def view(essay_id: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        return _view(db, essay_id)


@routes.put("/essays/<id:essay_id>/view")
def save(essay_id: int) -> ResponseReturnValue:
    """The answer is made inside the transaction, so that it is of this save and of no later one."""
    with site().book.writing() as db:
        essay = essays.one_essay(db, essay_id)
        save_work(db, essay_id, *forms.work(essay["text"]))
        saved = _view(db, essay_id)
    site().background.catch_up(essay["assignment"])
    return saved


def _view(db: Db, essay_id: int) -> dict[str, Any]:
    essay, say = essays.one_essay(db, essay_id), wording()
    if essay["problem"]:
        raise Gone
    state, work = standing(db, essay["assignment"]), work_on(db, essay)
    draft, manuscript, remarks = _drawn(script_of(db, essay), say)

    def part(name: str, *values: Any) -> str:
        return _part(name, say, *values)

    def address(one: int | None) -> str | None:
        return None if one is None else url_for("essay.show", essay_id=one)

    return {
        "address": address(essay_id),
        "label": essays.label(essay),
        "pupil": essay["pupil"] or 0,
        "version": essay["version"],
        "work": work._asdict() | {"corrections": [own._asdict() for own in work.corrections]},
        "text": essay["text"],
        "draft": draft,
        "suggestion": essay["score"],
        "neighbours": {name: address(one) for name, one in essays.neighbours(db, essay).items()},
        "parts": {
            "progress": part("progress", state.tally),
            "alerts": part("alerts", state, essay, suggestions.flags_of(essay)),
            "manuscript": manuscript,
            "remarks": remarks,
            "suggestion": part("suggestion", state, essay, suggestions.estimate_of(essay), FEWEST_MARKS),
            "reasons": part("reasons", state, suggestions.reasons_of(essay)),
        },
    }


def _drawn(script: Script, say: Wording) -> tuple[str, str, str]:
    """The draft, the text and the remarks."""
    shown = [one for one in in_order(script.findings) if one.decision != "covered"]
    edits = [one for one in shown if one.role != PRAISE]
    praise = [one for one in shown if one.role == PRAISE and (one in script.praise or not one.stands)]
    listed = _part("remarks", say, script, edits, praise, change)
    return say.text(script.draft or ""), essay_html(script, say.lang), listed


def _part(name: str, *values: Any) -> str:
    return get_template_attribute("essay_parts.html", name)(*values)
