"""Putting mistakes right, hers or ours. Each of these can be undone, from the list of changes."""

from contextlib import suppress
from dataclasses import replace
from sqlite3 import Row

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay
from clsi.files.rosters.matching import Directory
from clsi.messages import Message
from clsi.web.book import assignments, essays, mending, pupils, rubrics
from clsi.web.book.file import Conflict, Db, Gone
from clsi.web.marking import forms, intake
from clsi.web.marking.reading import Delivery
from clsi.web.marking.site import page, site
from clsi.web.marking.uploads import Upload

MOST_LISTED = 200

routes = Blueprint("mend", __name__)


@routes.get("/changes")
def changes() -> str:
    with site().book.reading() as db:
        return page("changes.html", mends=mending.latest(db, MOST_LISTED), days=mending.KEPT_DAYS)


@routes.post("/changes/<id:mend>/undo")
def undo(mend: int) -> ResponseReturnValue:
    with site().book.writing() as db:
        writers = {one["id"]: one["writers"] for one in assignments.all_assignments(db)}
        mending.undo(db, mend)
        for task in assignments.all_assignments(db):
            if writers.pop(task["id"], task["writers"]) != task["writers"]:
                assignments.check_again(db, task["id"])
    site().notices.clear()
    return {"go": url_for("home.show")} if writers else {}  # the page that she is on may be gone


@routes.post("/changes/erase")
def erase() -> ResponseReturnValue:
    mending.erase(site().book)
    return {}


# Essays


@routes.get("/essays/<id:essay_id>/mend")
def essay_form(essay_id: int) -> str:
    with site().book.reading() as db:
        essay = essays.one_essay(db, essay_id)
        task, roster = (
            assignments.one_assignment(db, essay["assignment"]),
            pupils.choice_of(db, essay["class"]),
        )
        absent = [
            pupils.as_pupil(one) for one in assignments.enrolled(db, task["id"]) if not one["handed_in"]
        ]
        others = [one for one in reversed(assignments.all_assignments(db)) if one["id"] != task["id"]]
    values = {
        "essay": essay,
        "label": essays.label(essay),
        "roster": roster,
        "absent": absent,
        "others": others,
    }
    return page("mend_essay.html", task=task, **values)


@routes.post("/essays/<id:essay_id>/pupil")
def choose_pupil(essay_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        db, essay = mend.db, essays.one_essay(mend.db, essay_id)
        forms.unchanged(essay["pupil"] or 0)
        essays.give_to(db, essay_id, pupil := _meant(db, essay["class"]))
        mend.what = Message("mending.given", essay=_called(essay), name=_name(db, pupil))
        pupils.tidy(db)
    return {"go": url_for("essay.show", essay_id=essay_id)} if "to_desk" in request.form else {}


def _meant(db: Db, class_id: int) -> int:
    """One of the class, chosen or typed. Unless a typed name is plainly one pupil's, she is asked."""
    choice = pupils.choice_of(db, class_id)
    if not (forms.line("name") or forms.line("number")):
        return forms.one_of(forms.whole_number("pupil"), choice.values())
    if forms.line("pupil"):
        raise ClsiError(Message("mending.choose_or_type"))
    typed = forms.pupil()
    found = [typed] if typed in choice and typed.number else Directory(list(choice)).same_as(typed)
    if len(found) > 1:
        raise ClsiError(Message("mending.which", typed=typed.label, pupils=[one.label for one in found]))
    if not found:
        forms.ask(Message("mending.add_pupil", name=typed.label))
        add = pupils.enrol if pupils.roster_of(db, class_id) else pupils.pupil_called
        return add(db, class_id, typed)
    if typed.name not in ("", found[0].name) or typed.number.lstrip("0") not in (
        "",
        found[0].number.lstrip("0"),
    ):
        forms.ask(Message("mending.did_you_mean", typed=typed.label, name=found[0].label))
    return choice[found[0]]


@routes.post("/essays/<id:essay_id>/assignment")
def move_essay(essay_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        db, essay = mend.db, essays.one_essay(mend.db, essay_id)
        forms.unchanged(essay["assignment"])
        old = assignments.one_assignment(db, essay["assignment"])
        new = assignments.one_assignment(db, forms.whole_number("assignment"))
        if essay["mark"] is not None:
            assignments.require_in_range(essay["mark"], new)
            if old["high"] != new["high"]:
                forms.ask(
                    Message("mending.other_range", mark=essay["mark"], old=old["high"], new=new["high"])
                )
        essays.move_essay(db, essay_id, new["id"])
        pupils.tidy(db)
        mend.what = Message("mending.moved", essay=_called(essay), name=new["class_name"], title=new["title"])
    return {"go": url_for("assignment.show", assignment=new["id"])}


@routes.post("/essays/<id:essay_id>/replacement")
def replace_unread(essay_id: int) -> ResponseReturnValue:
    """A file that could not be read gives way to another, or to its text, which keeps its pupil."""
    found = _replacements()
    with mending.mending(site().book) as mend:
        db, unread = mend.db, essays.one_essay(mend.db, essay_id)
        if not unread["problem"]:
            raise Conflict
        paired = None
        if len(found) == 1:
            named = essays.as_essay(unread)
            paired = [
                intake.Pairing(replace(found[0], id=named.id, pupil=named.pupil), essays.writer(unread))
            ]
        intake.take_in(db, unread["assignment"], Delivery(found, []), paired)
        with suppress(Gone):  # it has given way already
            essays.delete_essay(db, essay_id)
        mend.what = Message("mending.replaced", name=unread["source"])
    return {}


def _replacements() -> list[Essay]:
    text = request.form.get("text", "").replace("\r\n", "\n")
    if len(text) > MAX_ESSAY_LENGTH:
        raise ClsiError(Message("mark.too_long", most=MAX_ESSAY_LENGTH))
    found = [Essay("", text)] if text.strip() else []
    if files := forms.files():
        site().uploads.read(upload := Upload(), files)
        if not upload.delivery:
            raise ClsiError(upload.failure)
        found = list(upload.delivery.essays)
    if not found or (len(found) == 1 and found[0].problem):
        raise ClsiError(found[0].problem if found else Message("mark.no_essays"))
    return found


@routes.post("/essays/<id:essay_id>/delete")
def delete_essay(essay_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        essay = essays.one_essay(mend.db, essay_id)
        essays.delete_essay(mend.db, essay_id)
        mend.what = Message("mending.deleted", name=_called(essay))
    return {"go": url_for("assignment.show", assignment=essay["assignment"])}


# Assignments


@routes.post("/assignments/<id:assignment>")
def change_assignment(assignment: int) -> ResponseReturnValue:
    new = forms.particulars()._replace(title=forms.line("title", required=True))
    with mending.mending(site().book) as mend:
        old = assignments.one_assignment(mend.db, assignment)
        if (rubric := rubrics.rubric_of(old)) and (new.low, new.high) != (0, rubric.full):
            raise ClsiError(Message("rubric_page.sets_full", full=rubric.full))
        assignments.change_assignment(mend.db, assignment, forms.whole_number("version"), new)
        mend.what = Message("mending.settings", title=new.title)
    if old["writers"] != new.writers:
        with site().book.writing() as db:
            assignments.check_again(db, assignment)
    return {}


@routes.post("/assignments/<id:assignment>/class")
def move_assignment(assignment: int) -> ResponseReturnValue:
    name = forms.line("class", required=True)
    with mending.mending(site().book) as mend:
        db, task = mend.db, assignments.one_assignment(mend.db, assignment)
        forms.unchanged(task["class"])
        if not pupils.class_called(db, name):
            forms.ask(Message("mending.add_class", name=name))
        if (class_id := pupils.class_named(db, name)) != task["class"]:
            assignments.set_class(db, assignment, class_id)
            intake.match(db, class_id, essays.essays_of(db, assignment))
            pupils.tidy(db)
        mend.what = Message("mending.other_class", title=task["title"], name=name)
    return {}


@routes.post("/assignments/<id:assignment>/enrolment")
def change_enrolment(assignment: int) -> ResponseReturnValue:
    is_enrolled = "enrol" in request.form
    with mending.mending(site().book) as mend:
        db, task = mend.db, assignments.one_assignment(mend.db, assignment)
        pupil = forms.whole_number("enrol" if is_enrolled else "excuse")
        assignments.set_enrolled(
            db, assignment, forms.one_of(pupil, pupils.choice_of(db, task["class"]).values()), is_enrolled
        )
        key = "mending.enrolled" if is_enrolled else "mending.excused"
        mend.what = Message(key, name=_name(db, pupil), title=task["title"])
    return {}


@routes.post("/assignments/<id:assignment>/delete")
def delete_assignment(assignment: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        task = assignments.one_assignment(mend.db, assignment)
        assignments.delete_assignment(mend.db, assignment)
        mend.what = Message("mending.deleted", name=f"{task['class_name']}《{task['title']}》")
    site().notices.pop(assignment, None)
    return {"go": url_for("home.show")}


# Classes and pupils


@routes.post("/classes/<id:class_id>")
def rename_class(class_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        forms.unchanged(old := pupils.one_class(mend.db, class_id)["name"])
        pupils.rename_class(mend.db, class_id, new := forms.line("class", required=True))
        mend.what = Message("mending.renamed", old=old, new=new)
    return {}


@routes.post("/classes/<id:class_id>/delete")
def delete_class(class_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        mend.what = Message("mending.deleted", name=pupils.one_class(mend.db, class_id)["name"])
        pupils.delete_class(mend.db, class_id)
    site().notices.clear()
    return {"go": url_for("home.show")}


@routes.post("/classes/<id:class_id>/pupils")
def add_pupil(class_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        db, group, new = mend.db, pupils.one_class(mend.db, class_id), forms.pupil()
        roster = pupils.roster_of(db, class_id)
        alike = [one.label for one in roster if any(a == b != "" for a, b in zip(one, new, strict=True))]
        if alike and new not in roster:
            forms.ask(Message("mending.namesake", pupils=alike, name=new.label))
        pupils.add_pupil(db, class_id, new)
        mend.what = Message("mending.joined", pupil=new.label, name=group["name"])
    return {}


@routes.post("/pupils/<id:pupil_id>")
def rename_pupil(pupil_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        forms.unchanged(old := _name(mend.db, pupil_id))
        pupils.rename_pupil(mend.db, pupil_id, new := forms.pupil())
        mend.what = Message("mending.renamed", old=old, new=new.label)
    return {}


@routes.post("/pupils/<id:pupil_id>/merge")
def merge_pupils(pupil_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        db, class_id = mend.db, pupils.one_pupil(mend.db, pupil_id)["class"]
        others = {one["id"] for one in pupils.pupils_of(db, class_id)} - {pupil_id}
        kept = forms.one_of(forms.whole_number("pupil"), others)
        mend.what = Message("mending.merged", old=_name(db, pupil_id), new=_name(db, kept))
        pupils.merge_pupils(db, pupil_id, kept)
    return {"go": url_for("term.pupil", pupil_id=kept)}


@routes.post("/pupils/<id:pupil_id>/status")
def change_status(pupil_id: int) -> ResponseReturnValue:
    """One who is on the roster leaves it, and any other joins it."""
    with mending.mending(site().book) as mend:
        db, pupil = mend.db, pupils.one_pupil(mend.db, pupil_id)
        forms.unchanged(pupil["status"])
        if is_leaving := pupil["status"] == "listed":
            pupils.unlist(db, pupil_id)
        else:
            pupils.enrol(db, pupil["class"], pupils.as_pupil(pupil))
        key, name = (
            "mending.left" if is_leaving else "mending.joined",
            pupils.one_class(db, pupil["class"])["name"],
        )
        mend.what = Message(key, pupil=_name(db, pupil_id), name=name)
    return {}


@routes.post("/pupils/<id:pupil_id>/delete")
def delete_pupil(pupil_id: int) -> ResponseReturnValue:
    with mending.mending(site().book) as mend:
        db, class_id = mend.db, pupils.one_pupil(mend.db, pupil_id)["class"]
        mend.what = Message("mending.deleted", name=_name(db, pupil_id))
        pupils.delete_pupil(db, pupil_id)
        is_left = any(one["id"] == class_id for one in pupils.classes(db))
    site().notices.clear()
    return {"go": url_for("term.show", class_id=class_id) if is_left else url_for("home.show")}


def _name(db: Db, pupil_id: int) -> str:
    return pupils.as_pupil(pupils.one_pupil(db, pupil_id)).label


def _called(essay: Row) -> str:
    return f"{essays.label(essay)}《{essay['title']}》"
