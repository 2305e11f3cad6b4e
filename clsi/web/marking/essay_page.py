"""The desk, where she marks. It is loaded once; its script then fetches one essay's view at a time."""

from collections.abc import Callable
from sqlite3 import Row
from typing import Annotated, Any, NamedTuple

from flask import Blueprint, g, get_template_attribute, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from clsi.errors import ClsiError
from clsi.feedback.results import TYPES
from clsi.marking.findings import PRAISE, Finding
from clsi.marking.script import Script, in_order
from clsi.report.changes import beside, change
from clsi.report.manuscript import essay_html
from clsi.web.book import essays, phrases, reviews, suggestions
from clsi.web.book.edits import SentEdit, take_edit
from clsi.web.book.file import Db
from clsi.web.book.scripts import script_of
from clsi.web.book.work import LONGEST_COMMENT, versions_of, work_on
from clsi.web.marking import forms
from clsi.web.marking.own_pages import pages_html, spot_facts
from clsi.web.marking.reader_page import status_html
from clsi.web.marking.rubric_parts import drafts_html, revision_html, rubric_facts
from clsi.web.marking.site import page, site, wording
from clsi.web.marking.standing import FEWEST_MARKS, Standing, standing

routes = Blueprint("essay", __name__)


class InHand(NamedTuple):
    """All that a part of the view may draw on."""

    db: Db
    essay: Row
    script: Script
    state: Standing
    work: dict[str, Any]


class Listed(NamedTuple):
    """A finding in the list beside the essay."""

    finding: Finding
    state: str  # own, open, tentative, covered by another correction, or her decision
    number: int | None  # its number in the text


def _macro(name: str, *values: Any) -> str:
    return get_template_attribute("essay_parts.html", name)(wording(), *values)


def _lines(script: Script) -> list[Listed]:
    """First what goes out unless she rejects it, with praise last, and then what waits for her word.

    Praise that the pupil would not get, for a reason other than hers, is left out.
    """
    numbers, lines = {one: number for number, one in enumerate(script.edits, 1)}, []
    given = {*script.edits, *script.notes, *script.praise}
    listed = in_order([one for one in script.findings if one.decision != "withheld"])
    for one in sorted(listed, key=lambda one: (one.tentative, one.role == PRAISE)):
        if one.stands and one not in given and not one.is_hers:
            lines += [] if one.role == PRAISE else [Listed(one, "covered", None)]
        else:
            state = "own" if one.is_hers else one.decision or ("tentative" if one.tentative else "open")
            lines.append(Listed(one, state, numbers.get(one)))
    return lines


def _shown(script: Script) -> dict[str, Any]:
    """What the page sends back when she finishes the essay."""
    hidden = ("own", "silenced", "tentative")
    keys = [line.finding.key for line in _lines(script) if line.state not in hidden]
    return {"findings": keys, "drafted": script.draft is not None}


def _doubts(one: InHand) -> dict[str, str]:
    return one.state.doubts(one.essay, one.work.get("dismissed", []))


# The HTML of the element with each id.
PARTS: dict[str, Callable[[InHand], str]] = {
    "progress": lambda one: _macro("progress", one.state.tally),
    "reader": lambda one: status_html(one.db, one.state.task),
    "alerts": lambda one: _macro("alerts", _doubts(one)),
    "manuscript": lambda one: essay_html(one.script, wording().lang),
    "own-pages": lambda one: pages_html(one.db, one.essay, one.script),
    "remarks": lambda one: _macro("remarks", one.script, _lines(one.script), change, beside),
    "suggestion": lambda one: _macro(
        "suggestion", one.state, one.essay, suggestions.estimate_of(one.essay), FEWEST_MARKS
    ),
    "revision": lambda one: revision_html(one.script, one.essay),
    "two-drafts": lambda one: drafts_html(one.script),
    "reasons": lambda one: _macro("reasons", one.state, suggestions.reasons_of(one.essay)),
}

# The rest of the view, which scripts read from `desk.view`.
FACTS: dict[str, Callable[[InHand], Any]] = {
    "id": lambda one: one.essay["id"],
    "label": lambda one: essays.label(one.essay),
    "text": lambda one: one.essay["text"],
    "spots": lambda one: spot_facts(one.db, one.essay),
    "version": lambda one: one.essay["version"],
    "work": lambda one: one.work,
    "versions": lambda one: versions_of(one.db, one.essay["id"]),
    "shown": lambda one: _shown(one.script),
    "draft": lambda one: wording().text(one.script.draft or ""),
    "content": lambda one: reviews.content_of(one.db, one.essay["id"]),
    "suggestion": lambda one: one.essay["score"],
    "doubts": lambda one: [*one.work.get("dismissed", []), *_doubts(one)],
    "rubric": lambda one: rubric_facts(one.script, one.essay),
    "range": lambda one: {"low": one.state.task["low"], "high": one.state.task["high"]},
    "neighbours": lambda one: essays.neighbours(one.db, one.essay),
}


def _view(db: Db, essay: Row) -> dict[str, Any]:
    one = InHand(db, essay, script_of(db, essay), standing(db, essay["assignment"]), work_on(db, essay))
    parts = {name: draw(one) for name, draw in PARTS.items()}
    return {name: tell(one) for name, tell in FACTS.items()} | {"parts": parts, "stamp": g.stamp}


@routes.get("/essays/<id:essay_id>")
def show(essay_id: int) -> str:
    with site().book.reading() as db:
        essay = essays.readable_essay(db, essay_id)
        view, task, bank = _view(db, essay), standing(db, essay["assignment"]).task, phrases.phrases(db)
    return page("marking.html", view=view, task=task, phrases=bank, types=TYPES, longest=LONGEST_COMMENT)


@routes.get("/essays/<id:essay_id>/view")
def view(essay_id: int) -> ResponseReturnValue:
    """It is empty if nothing has changed since the view with that `stamp`."""
    if request.args.get("stamp") == g.stamp:
        return {}
    with site().book.reading() as db:
        return _view(db, essays.readable_essay(db, essay_id))


class _Edits(BaseModel):
    edits: Annotated[list[SentEdit], Field(max_length=100)]


@routes.post("/edits")
def take_edits() -> ResponseReturnValue:
    """A receipt for each. They are all on the disk before any is confirmed."""
    sent, touched = forms.sent(_Edits).edits, set()
    receipts: list[dict[str, Any]] = []
    with site().book.writing() as db:
        for edit in sent:
            try:
                receipts.append({"version": take_edit(db, edit)})
                touched.add(essays.one_essay(db, edit.essay)["assignment"])
            except ClsiError as error:
                receipts.append({"refusal": wording().text(error.args[0])})
        stale = [assignment for assignment in touched if suggestions.is_stale(db, assignment)]
    for assignment in stale:
        site().background.catch_up(assignment)
    return {"receipts": receipts}


class _Phrase(BaseModel):
    text: Annotated[str, Field(min_length=1)]
    kept: bool


@routes.post("/phrases")
def change_phrases() -> ResponseReturnValue:
    phrase = forms.sent(_Phrase)
    with site().book.writing() as db:
        (phrases.keep_phrase if phrase.kept else phrases.drop_phrase)(db, phrase.text)
        return {"phrases": phrases.phrases(db)}
