"""The term: a class's marks and errors from one assignment to the next, and each pupil's."""

from flask import Blueprint

from clsi.feedback.results import TYPES
from clsi.web.book import pupils
from clsi.web.book.term import figures, term_of
from clsi.web.marking.site import page, site

routes = Blueprint("term", __name__)
routes.add_app_template_global(figures)
routes.add_app_template_global(pupils.as_pupil)


@routes.get("/classes/<id:class_id>")
def show(class_id: int) -> str:
    with site().book.reading() as db:
        group, members = pupils.one_class(db, class_id), pupils.pupils_of(db, class_id)
        term = term_of(db, class_id)
    return page("term.html", group=group, pupils=members, term=term, types=TYPES)


@routes.get("/pupils/<id:pupil_id>")
def pupil(pupil_id: int) -> str:
    with site().book.reading() as db:
        one = pupils.one_pupil(db, pupil_id)
        group, term = pupils.one_class(db, one["class"]), term_of(db, one["class"])
        others = [other for other in pupils.pupils_of(db, one["class"]) if other["id"] != pupil_id]
    name = pupils.as_pupil(one).label
    return page("pupil.html", group=group, pupil=one, name=name, others=others, term=term, types=TYPES)
