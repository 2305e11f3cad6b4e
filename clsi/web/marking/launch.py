"""Starting the pages, with whatever the command line named."""

import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from wsgiref.types import WSGIApplication

from clsi.errors import ClsiError
from clsi.messages import language
from clsi.web.book import mending
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Book, chosen_language, keep_setting, setting
from clsi.web.marking.app import MAX_BODY, marking_app
from clsi.web.marking.background import Background
from clsi.web.marking.backups_page import back_up
from clsi.web.marking.named_files import take_named
from clsi.web.marking.reading import Delivery, read_files
from clsi.web.marking.second_reader import ReaderChoice, SecondReader
from clsi.web.marking.site import Site
from clsi.web.marking.uploads import Uploads
from clsi.web.server import Server

_TRIES = 10


def serve_book(
    path: Path,
    delivery: Delivery,
    particulars: Particulars,
    class_name: str | None,
    lm: Path | None,
    encoder: str | None,
    port: int,
    lang: str | None,
    ready: Callable[[str], object],
    reader: ReaderChoice | None = None,
) -> None:
    """Until Ctrl-C. `ready` is given the address to open."""
    book, key = Book.open(path), secrets.token_urlsafe(24)
    mending.erase(book, mending.KEPT_DAYS)
    with book.reading() as db:
        lang = lang or chosen_language(db) or language()
    with closing(Background(book, lm, encoder)) as background:
        defaults = particulars._replace(title="") if delivery.essays else particulars
        site = Site(book, background, lang, defaults, Uploads(partial(read_files, lm=lm)))
        back_up(site)
        site.reader = SecondReader(book, reader)
        server = _listen(book, marking_app(site, key), port)
        site.stop = server.stop
        if lm is None:
            site.first_start.begin()
        address = f"{server.address}/{key}/{take_named(site, delivery, particulars, class_name)}"
        with closing(site.uploads):
            server.run(lambda: ready(address))


def _listen(book: Book, app: WSGIApplication, port: int) -> Server:
    """On the book's own port or the next free one, since a browser keeps unsent edits for each port apart."""
    with book.reading() as db:
        own = setting(db, "port")
    for number in range(own, min(own + _TRIES, 2**16)) if own and not port else ():
        with suppress(ClsiError):
            return Server(app, port=number, max_body=MAX_BODY)
    server = Server(app, port=port, max_body=MAX_BODY)
    if server.port != own:
        with book.writing() as db:
            keep_setting(db, "port", server.port)
    return server
