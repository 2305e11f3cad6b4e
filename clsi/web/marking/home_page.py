"""The first page: each class's assignments, and the form for a new one."""

from datetime import date

from flask import Blueprint, Response, g, render_template
from flask.typing import ResponseReturnValue

from clsi.messages import LANGUAGES
from clsi.web.book import assignments, pupils
from clsi.web.book.file import choose_language
from clsi.web.marking import forms
from clsi.web.marking.site import page, site

routes = Blueprint("home", __name__)


@routes.get("/")
def show() -> str:
    with site().book.reading() as db:
        latest = assignments.all_assignments(db)[::-1]
        rows, classes = [(one, assignments.tally(db, one["id"])) for one in latest], pupils.classes(db)
    task = site().defaults._asdict() | {"day": date.today().isoformat()}
    if latest and task["high"] is None:
        task |= {name: latest[0][name] for name in ("low", "high", "writers")}
    return page(
        "home.html", assignments=rows, classes=classes, task=task, uploads=dict(site().uploads.waiting)
    )


@routes.get("/stamp")
def stamp() -> ResponseReturnValue:
    return {"stamp": g.stamp}


@routes.post("/language")
def language() -> ResponseReturnValue:
    lang = forms.one_of(forms.line("lang"), LANGUAGES)
    with site().book.writing() as db:
        choose_language(db, lang)
    site().lang = lang
    return {"go": ""}


@routes.get("/report.css")
def style() -> Response:
    return Response(
        "".join(map(render_template, ("style.css", "class.css", "text.css"))), mimetype="text/css"
    )


@routes.get("/sort.js")
def sorting() -> Response:
    return Response(render_template("sort.js"), mimetype="text/javascript")
