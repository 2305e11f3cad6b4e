"""The first page: the assignments, and the form for a new one."""

from datetime import date

from flask import Blueprint, Response, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.messages import LANGUAGES, Message
from clsi.web.book import assignments, pupils
from clsi.web.book.file import choose_language
from clsi.web.marking import forms, intake
from clsi.web.marking.site import page, site
from clsi.web.marking.uploads import gathering_notices, uploaded

routes = Blueprint("home", __name__)


@routes.get("/")
def show() -> str:
    with site().book.reading() as db:
        latest = assignments.all_assignments(db)[::-1]
        rows, classes = [(one, assignments.tally(db, one["id"])) for one in latest], pupils.classes(db)
    task = site().defaults._asdict() | {"day": date.today().isoformat()}
    if latest and task["high"] is None:
        task |= {name: latest[0][name] for name in ("low", "high", "writers")}
    return page("home.html", assignments=rows, classes=classes, task=task)


@routes.post("/assignments")
def create() -> ResponseReturnValue:
    particulars, class_name = forms.particulars(), forms.line("class")
    with gathering_notices() as notices:
        delivery = uploaded()
    if not delivery.essays:
        raise ClsiError(Message("mark.no_essays"))
    with site().book.writing() as db:
        assignment = intake.new_assignment(db, delivery, particulars, class_name)
        notices += intake.take_in(db, assignment, delivery)
    site().notices[assignment] = notices
    site().background.catch_up(assignment)
    return {"go": url_for("assignment.show", assignment=assignment)}


@routes.post("/language")
def language() -> ResponseReturnValue:
    lang = forms.one_of(forms.line("lang"), LANGUAGES)
    with site().book.writing() as db:
        choose_language(db, lang)
    site().lang = lang
    return {}


@routes.get("/report.css")
def style() -> Response:
    return Response("".join(map(page, ("style.css", "class.css", "text.css"))), mimetype="text/css")


@routes.get("/sort.js")
def sorting() -> Response:
    return Response(page("sort.js"), mimetype="text/javascript")
