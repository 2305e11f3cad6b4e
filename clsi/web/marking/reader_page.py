"""The second reader's setting, and its parts of the desk."""

from sqlite3 import Row

from flask import Blueprint, get_template_attribute
from flask.typing import ResponseReturnValue

from clsi.reader.address import Address
from clsi.web.book.file import Db, keep_setting
from clsi.web.marking import forms
from clsi.web.marking.second_reader import ReaderChoice
from clsi.web.marking.site import page, site, wording

routes = Blueprint("reader", __name__)


@routes.get("/reader")
def show() -> str:
    return page("reader.html", reader=site().reader)


@routes.post("/reader")
def save() -> ResponseReturnValue:
    """With no address, there is no reader."""
    choice = _typed() if forms.line("url") else None
    kept = choice if choice and not choice.address.notice(choice.model) else None
    with site().book.writing() as db:
        keep_setting(db, "reader", kept.address.url if kept else None)
        keep_setting(db, "reader_model", kept.model if kept else None)
    site().reader.choose(choice)
    return {}


@routes.post("/reader/test")
def test() -> ResponseReturnValue:
    site().reader.test(_typed())
    return {}


@routes.post("/reader/retry")
def retry() -> ResponseReturnValue:
    site().reader.choose(site().reader.choice)
    return {}


def _typed() -> ReaderChoice:
    return ReaderChoice(
        Address.of(forms.line("url"), site().reader.remote_allowed), forms.line("model") or None
    )


def status_html(db: Db, task: Row) -> str:
    reader = site().reader
    return get_template_attribute("reader_parts.html", "status")(
        wording(), reader.follow(db, task), reader.notice
    )
