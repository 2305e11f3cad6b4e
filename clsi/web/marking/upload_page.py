"""An upload, from its files to the book: reading it, asking whose it is, and showing what will be done."""

import json
from collections import Counter
from sqlite3 import Row
from typing import Any, NamedTuple

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.files.rosters.matching import match_essays
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.web.book import assignments, essays, pupils
from clsi.web.book.file import Conflict, Db
from clsi.web.book.mending import mending
from clsi.web.marking import forms, intake, named_files
from clsi.web.marking.intake import Pairing
from clsi.web.marking.reading import Delivery
from clsi.web.marking.site import page, site
from clsi.web.marking.uploads import Upload

MOST_SHOWN = 300  # essays, each with a choice of pupils
MOST_OPTIONS = 60_000  # in all those choices together
LEAVE_OUT = "-"

routes = Blueprint("upload", __name__)


class RosterChange(NamedTuple):
    joining: list[Pupil]
    leaving: list[Pupil]
    renumbered: dict[Pupil, Pupil]  # the old, by the new


@routes.post("/assignments")
def for_new_assignment() -> ResponseReturnValue:
    particulars, named = forms.particulars(), site().defaults
    if (particulars.low, particulars.high) == (named.low, named.high):
        particulars = particulars._replace(rubric=named.rubric)
    return _begin(Upload(particulars, class_name=forms.line("class") or None))


@routes.post("/assignments/<id:assignment>/files")
def for_assignment(assignment: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        name = assignments.one_assignment(db, assignment)["class_name"]
    return _begin(Upload(assignment=assignment, class_name=name, is_asked=False))


@routes.post("/classes/<id:class_id>/roster")
def for_class(class_id: int) -> ResponseReturnValue:
    with site().book.reading() as db:
        return _begin(Upload(class_name=pupils.one_class(db, class_id)["name"], is_asked=False))


def _begin(upload: Upload) -> ResponseReturnValue:
    if not (files := forms.files()):
        raise ClsiError(Message("upload.no_files"))
    return {"go": url_for(".show", name=site().uploads.add(upload, files))}


@routes.get("/uploads/<name>")
def show(name: str) -> str:
    upload = site().uploads.get(name)
    with site().book.reading() as db:
        plan = _plan(db, upload, upload.delivery) if upload.delivery else {}
    return page("upload.html", name=name, upload=upload, delivery=upload.delivery if plan else None, **plan)


def _class_of(db: Db, upload: Upload) -> int | None:
    """None for a new one, and until she has said."""
    if upload.assignment:
        return assignments.one_assignment(db, upload.assignment)["class"]
    return pupils.class_called(db, upload.class_name) if upload.class_name else None


def _plan(db: Db, upload: Upload, delivery: Delivery) -> dict[str, Any]:
    class_id, classes = _class_of(db, upload), pupils.classes(db)
    paired = intake.pairings(db, class_id, upload.assignment, delivery) if upload.class_name else []
    choice = _choice(db, class_id, delivery, paired)
    members = pupils.choice_of(db, class_id) if class_id else {}
    familiar = sum(one.pupil in members for one in paired)
    taken = [one.pupil for one in paired if one.is_wanted]
    if upload.assignment:
        taken += (essays.writer(one) for one in essays.essays_of(db, upload.assignment) if essays.digest(one))
    places = {pupil: place for place, pupil in enumerate(choice.values(), 1)}
    fresh = [(index, one) for index, one in enumerate(paired) if one.is_wanted]
    fresh.sort(key=lambda one: places.get(one[1].pupil, 0) if one[1].pupil else 0)  # those to pair come first
    folders = {one.essay.label.rpartition("/")[0] for _, one in fresh}  # one that all share tells nothing
    return {
        "classes": [(one, _fit(db, one, delivery)) for one in classes] if upload.is_asked else [],
        "earlier": intake.earlier_assignments(db, delivery.essays) if upload.is_asked else [],
        "task": upload.assignment and assignments.one_assignment(db, upload.assignment),
        "title": upload.particulars and intake.titled(upload.particulars, delivery.essays).title,
        "is_foreign": class_id and intake.is_foreign(db, class_id, delivery.roster),
        "change": _roster_change(db, class_id, delivery),
        "fresh": fresh,
        "folder": f"{folders.pop()}/" if len(folders) == 1 else "",
        "shown": min(MOST_SHOWN, MOST_OPTIONS // (len(choice) + 1)),
        "known": [one for one in paired if not one.is_wanted],
        "choice": choice,
        "taken": Counter(taken),
        "leave_out": LEAVE_OUT,
        "wants_essays": bool(upload.assignment or upload.particulars),
        "is_stranger": members and not delivery.roster and 2 * familiar < len(paired) > 2,
    }


def _choice(db: Db, class_id: int | None, delivery: Delivery, paired: list[Pairing]) -> dict[str, Pupil]:
    """By the value that the form sends. Some are not yet in the book, and so have no id."""
    known = [
        *(pupils.choice_of(db, class_id) if class_id else ()),
        *(one.pupil for one in paired if one.pupil),
    ]
    return {
        json.dumps(one, ensure_ascii=False): one for one in intake.roster_for(db, class_id, delivery) or known
    }


def _fit(db: Db, group: Row, delivery: Delivery) -> int:
    """How many of the roster's names are in the class or, with no roster, how many of the essays' writers."""
    known = list(pupils.choice_of(db, group["id"]))
    if delivery.roster:
        return len({one.name for one in known if one.name} & {one.name for one in delivery.roster})
    return len(match_essays(delivery.essays, [Pupil("", one.name) for one in known if one.name]).matched)


def _roster_change(db: Db, class_id: int | None, delivery: Delivery) -> RosterChange | None:
    if not (class_id and delivery.roster and (old := list(pupils.roster_of(db, class_id)))):
        return None
    renumbered = pupils.renumbered(
        list(map(pupils.as_pupil, pupils.pupils_of(db, class_id))), delivery.roster
    )
    staying = {renumbered.get(one, one) for one in old}
    return RosterChange(
        [one for one in delivery.roster if one not in staying],
        [one for one in old if renumbered.get(one, one) not in delivery.roster],
        {new: one for one, new in renumbered.items()},
    )


@routes.post("/uploads/<name>/class")
def choose_class(name: str) -> ResponseReturnValue:
    """An assignment to add to, or a class for a new one. With neither, she is asked again."""
    upload = site().uploads.get(name)
    if "assignment" in request.form:
        with site().book.reading() as db:
            task = assignments.one_assignment(db, forms.whole_number("assignment"))
        upload.assignment, upload.class_name = task["id"], task["class_name"]
    else:
        upload.assignment, upload.class_name = None, forms.line("class", "class" in request.form) or None
    return {}


@routes.post("/uploads/<name>/cancel")
def cancel(name: str) -> ResponseReturnValue:
    upload = site().uploads.waiting.get(name)
    site().uploads.drop(name)
    if upload and upload.assignment:
        return {"go": url_for("assignment.show", assignment=upload.assignment)}
    return {"go": url_for("home.show")}


@routes.post("/uploads/<name>")
def accept(name: str) -> ResponseReturnValue:
    with mending(site().book) as mend:  # which also keeps a second request waiting until this one is done
        db, upload = mend.db, site().uploads.get(name)
        if not (delivery := upload.delivery) or not upload.class_name:
            raise ClsiError(Message("upload.which_class"))
        forms.unchanged(f"{upload.class_name} {upload.assignment}")
        class_id = _class_of(db, upload) or pupils.class_named(db, upload.class_name)
        if delivery.roster:
            pupils.set_roster_digest(db, class_id, named_files.digest_of_roster(delivery))
        if not upload.assignment and not (upload.particulars and delivery.essays):
            if not delivery.roster:
                raise ClsiError(Message("mark.no_essays"))
            intake.take_roster(db, class_id, delivery.roster)
            pupils.tidy(db)
            mend.what, go = (
                Message("mending.roster", name=upload.class_name),
                url_for("term.show", class_id=class_id),
            )
        else:
            assignment, mend.what = _take_essays(db, upload, delivery, class_id)
            go = url_for("assignment.show", assignment=assignment)
        site().uploads.drop(name)
    return {"go": go}


def _take_essays(db: Db, upload: Upload, delivery: Delivery, class_id: int) -> tuple[int, Message]:
    paired = intake.pairings(db, class_id, upload.assignment, delivery)
    choice = _choice(db, class_id, delivery, paired)
    chosen = [_as_chosen(index, one, choice) for index, one in enumerate(paired)]
    count = sum(one.is_wanted for one in chosen)
    kept = [
        one for one, offered in zip(chosen, paired, strict=True) if one.is_wanted or not offered.is_wanted
    ]
    if not (assignment := upload.assignment):
        assert upload.particulars
        assignment = assignments.add_assignment(
            db, class_id, intake.titled(upload.particulars, delivery.essays)
        )
        assignments.set_essays_digest(db, assignment, named_files.digest_of_essays(delivery))
    site().notices[assignment] = intake.take_in(db, assignment, delivery, kept)
    task = assignments.one_assignment(db, assignment)
    if not count:
        return assignment, Message("mending.roster", name=task["class_name"])
    return assignment, Message("mending.uploaded", count=count, name=task["class_name"], title=task["title"])


def _as_chosen(index: int, offered: Pairing, choice: dict[str, Pupil]) -> Pairing:
    if not offered.is_wanted or (chosen := request.form.get(f"pupil-{index}")) is None:
        return offered
    if chosen in ("", LEAVE_OUT):
        return offered._replace(pupil=None, is_wanted=chosen != LEAVE_OUT)
    if chosen not in choice:
        raise Conflict
    return offered._replace(pupil=choice[chosen])
