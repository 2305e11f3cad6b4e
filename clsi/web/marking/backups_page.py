"""Backups, moving the book to another computer, and stopping clsi."""

import logging
import threading
from collections.abc import Iterator
from datetime import date
from typing import IO

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from clsi.errors import ClsiError
from clsi.messages import Message, cause_of
from clsi.web.book import backups
from clsi.web.marking import forms
from clsi.web.marking.site import Site, page, site, wording

routes = Blueprint("backup", __name__)

_copying = threading.Lock()


def back_up(site: Site) -> None:
    """A failure is told on the first page, and does not keep her from marking."""
    with _copying:
        if site.backed_up == (today := date.today()):
            return
        site.backed_up, site.backup_failure = today, None
        try:
            if not backups.back_up_daily(site.book, today):
                site.backed_up = None
        except (ClsiError, OSError) as error:
            cause = cause_of(error) if isinstance(error, OSError) else error.args[0]
            site.backup_failure = Message("backups.failed", cause=cause)
            logging.getLogger(__name__).warning(site.backup_failure)


@routes.before_app_request
def _before_a_change() -> None:
    """She may leave clsi running for weeks."""
    if request.method == "POST":
        back_up(site())


@routes.get("/backups")
def show() -> str:
    book = site().book
    values = {"path": book.path, "folder": backups.folder_of(book), "kept": backups.KEPT_DAILY}
    return page("backups.html", backups=backups.backups(book), **values)


@routes.get("/backups/copy")
def copy() -> Response:
    book = site().book

    def pieces() -> Iterator[bytes]:
        with backups.scratch_copy(book) as path, path.open("rb") as file:
            yield b""
            yield from iter(lambda: file.read(2**20), b"")

    next(content := pieces())  # so that a failure to copy is told, before the answer has begun
    name = f"attachment; filename=clsi-{date.today()}.book"
    return Response(content, mimetype="application/octet-stream", headers={"Content-Disposition": name})


@routes.post("/backups/restore")
def restore() -> ResponseReturnValue:
    path = backups.backup_called(site().book, forms.line("name"))
    with path.open("rb") as content:
        return _restore(content, path.name)


@routes.post("/backups/file")
def restore_from_file() -> ResponseReturnValue:
    if not (file := request.files.get("book")):
        raise ClsiError(Message("upload.no_files"))
    return _restore(file.stream, file.filename or "")


def _restore(content: IO[bytes], name: str) -> ResponseReturnValue:
    with _copying:
        backups.restore(site().book, content, name)
    site().start_afresh()
    return {"go": url_for("home.show")}


@routes.post("/backups/delete")
def delete() -> ResponseReturnValue:
    backups.backup_called(site().book, forms.line("name")).unlink()
    return {}


@routes.post("/quit")
def stop() -> ResponseReturnValue:
    site().stop()
    return {"farewell": wording()("backups.farewell")}
