"""The term: a class's marks and errors from one assignment to the next, and each pupil's."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from clsi.feedback.results import TYPES
from clsi.web.book import pupils
from clsi.web.book.term import figures, term_of
from clsi.web.marking import forms
from clsi.web.marking.site import page, site

routes = Blueprint("term", __name__)
routes.add_app_template_global(figures)


@routes.get("/classes/<id:class_id>")
def show(class_id: int) -> str:
    with site().book.reading() as db:
        group, members = pupils.one_class(db, class_id), pupils.pupils_of(db, class_id)
        term = term_of(db, class_id)
    return page("term.html", group=group, pupils=members, term=term, types=TYPES, as_pupil=pupils.as_pupil)


@routes.get("/pupils/<id:pupil_id>")
def pupil(pupil_id: int) -> str:
    with site().book.reading() as db:
        one = pupils.one_pupil(db, pupil_id)
        group, term = pupils.one_class(db, one["class"]), term_of(db, one["class"])
    return page("pupil.html", group=group, pupil=one, name=pupils.as_pupil(one).label, term=term, types=TYPES)


@routes.post("/classes/<id:class_id>")
def rename_class(class_id: int) -> ResponseReturnValue:
    with site().book.writing() as db:
        pupils.rename_class(db, class_id, request.form["was"], forms.line("class", required=True))
    return {}


@routes.post("/pupils/<id:pupil_id>")
def rename_pupil(pupil_id: int) -> ResponseReturnValue:
    with site().book.writing() as db:
        pupils.rename_pupil(db, pupil_id, request.form["was"], forms.pupil())
    return {}


@routes.post("/pupils/<id:pupil_id>/delete")
def delete_pupil(pupil_id: int) -> ResponseReturnValue:
    with site().book.erasing() as db:
        class_id = pupils.one_pupil(db, pupil_id)["class"]
        pupils.delete_pupil(db, pupil_id)
        is_left = any(one["id"] == class_id for one in pupils.classes(db))
    site().notices.clear()
    return {"go": url_for(".show", class_id=class_id) if is_left else url_for("home.show")}
