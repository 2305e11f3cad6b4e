"""The Flask application: who may ask, what every answer carries, and how a failure is told."""

import io
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import jinja2
from flask import Flask, Request, Response, g, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from clsi import __version__
from clsi.errors import ClsiError
from clsi.files.essays.essay import MAX_ESSAY_LENGTH
from clsi.messages import Message, catalogue
from clsi.report.trend import trend
from clsi.web.book import mending
from clsi.web.book.file import BookFailure, Conflict, Gone
from clsi.web.book.scripts import keep_format_1_drafts
from clsi.web.guard import is_local, is_secret
from clsi.web.marking import (
    assignment_page,
    backups_page,
    downloads,
    essay_page,
    guide_page,
    home_page,
    lesson_page,
    mends,
    own_pages,
    reader_page,
    rubric_page,
    term_page,
    upload_page,
)
from clsi.web.marking.forms import AskFirst
from clsi.web.marking.site import Site, page, site, wording
from clsi.web.marking.uploads import MAX_FILES, MAX_MEGABYTES

MAX_BODY = MAX_MEGABYTES * 10**6
PAGES = (
    guide_page,
    reader_page,
    home_page,
    upload_page,
    assignment_page,
    essay_page,
    term_page,
    mends,
    downloads,
    backups_page,
    rubric_page,
    lesson_page,
    own_pages,
)  # each has `routes`

_HEADERS = {
    # The reports' charts are sized by style attributes. Nothing else is inline.
    "Content-Security-Policy": "; ".join(
        [
            *(f"{kind} 'none'" for kind in ("default-src", "base-uri", "form-action", "frame-ancestors")),
            *(f"{kind}-src 'self'" for kind in ("script", "style", "connect", "img")),
            "style-src-attr 'unsafe-inline'",
        ]
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATUSES = {Conflict: 409, Gone: 404, BookFailure: 503}
# Python asks Windows's registry, where another program may have called a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_RECENT = 20  # seconds for which every page offers to undo a mend


class _InMemory(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        return io.BytesIO()


class _Id(IntegerConverter):
    regex = "[0-9]{1,18}"


def marking_app(site: Site, key: str) -> Flask:
    keep_format_1_drafts(site.book)
    app = Flask(__name__)
    app.request_class, app.url_map.converters["id"], app.extensions["clsi"] = _InMemory, _Id, site
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BODY, MAX_FORM_PARTS=MAX_FILES + 20, MAX_FORM_MEMORY_SIZE=10 * MAX_ESSAY_LENGTH
    )
    app.jinja_options = {"undefined": jinja2.StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    loaders = [jinja2.PackageLoader(package) for package in ("clsi.web.marking", "clsi.report")]
    app.jinja_loader = jinja2.ChoiceLoader(loaders)  # type: ignore[assignment]
    app.jinja_env.globals.update(
        version=__version__, zip=zip, trend=trend, megabytes=MAX_MEGABYTES, most_files=MAX_FILES
    )
    app.jinja_env.globals.update(
        site=site, longest_text=MAX_ESSAY_LENGTH, table=catalogue.table, recent_mends=_recent_mends
    )
    app.before_request(_require_same_book)
    for module in PAGES:
        app.register_blueprint(module.routes)
    app.register_error_handler(Exception, _failure)
    app.before_request(_take_stamp)
    app.after_request(_with_headers)
    app.wsgi_app = _behind_key(app.wsgi_app, key, site)  # type: ignore[assignment, method-assign]
    return app


def _behind_key(app: WSGIApplication, key: str, site: Site) -> WSGIApplication:
    """The key is the first step of every path. A cookie would also go to any other local server."""

    def guarded(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        given, _, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        is_edit = (environ["REQUEST_METHOD"], rest) == ("POST", "edits") and is_secret(given, site.letterbox)
        if is_local(Request(environ, shallow=True)) and (is_secret(given, key) or is_edit):
            return app(environ | {"SCRIPT_NAME": f"/{key}", "PATH_INFO": f"/{rest}"}, start)
        refusal = Response(Message("mark.refused").to(site.lang), 403, _HEADERS, "text/plain")
        return refusal(environ, start)

    return guarded


def _require_same_book() -> None:
    """A page from before a restore knows its essays by ids that may now be others'."""
    if request.headers.get("Clsi-Book", site().letterbox) != site().letterbox:
        raise Conflict(Message("browser.replaced_book"))


def _take_stamp() -> None:
    """Before the page is made, so that whatever changes meanwhile makes it out of date."""
    if request.method == "GET" and request.endpoint not in ("static", "home.style", "home.sorting"):
        g.stamp = site().stamp()


def _recent_mends() -> list[tuple[int, str, Message]]:
    with suppress(BookFailure), site().book.reading() as db:
        return mending.latest(db, 1, _RECENT)
    return []


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint == "static" and response.status_code == 200:
        response.mimetype = _TYPES[PurePosixPath(request.path).suffix]
        response.headers["Cache-Control"] = "private, max-age=86400"  # its address is new at each start
    return response


def _failure(error: Exception) -> tuple[Response | str, int]:
    if isinstance(error, ClsiError):
        message, status = error.args[0], _STATUSES.get(type(error), 400)
    elif isinstance(error, HTTPException):
        status = error.code or 400
        key = {404: "book.gone", 413: "mark.too_large"}.get(status, "mark.bad_request")
        message = Message(key, megabytes=MAX_MEGABYTES, files=MAX_FILES)
    else:
        message, status = Message("mark.fault", cause=repr(error)), 500
        logging.getLogger(__name__).warning(message)
    text = wording().text(message)
    if request.accept_mimetypes.best == "application/json" or request.is_json:  # our own scripts
        return jsonify(error=text, question=isinstance(error, AskFirst)), status
    return page("failure.html", text=text), status
