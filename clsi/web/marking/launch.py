"""Starting the pages, with whatever the command line named."""

import logging
import secrets
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from clsi.messages import language
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Book, chosen_language
from clsi.web.marking.app import MAX_BODY, marking_app
from clsi.web.marking.background import Background
from clsi.web.marking.intake import Delivery
from clsi.web.marking.named_files import take_named
from clsi.web.marking.site import Site
from clsi.web.server import Server


def serve_book(
    path: Path,
    delivered: tuple[Delivery, list[str]],
    particulars: Particulars,
    lm: Path | None,
    port: int,
    lang: str | None,
    ready: Callable[[str], object],
) -> None:
    """Until Ctrl-C. `ready` is given the address to open."""
    book, key, (delivery, notices) = Book.open(path), secrets.token_urlsafe(24), delivered
    with book.reading() as db:
        lang = lang or chosen_language(db) or language()
    with closing(Background(book, lm)) as background:
        site = Site(
            book, background, lang, particulars._replace(title="") if delivery.essays else particulars
        )
        server = Server(marking_app(site, key), port=port, max_body=MAX_BODY)
        address = f"{server.address}/{key}/"
        with book.writing() as db:
            assignment, told = take_named(db, delivery, particulars)
        if assignment:
            for notice in told or ():
                logging.getLogger(__name__).info(notice)
            site.notices[assignment] = [] if told is None else [*notices, *told]
            background.catch_up(assignment)
            address += f"assignments/{assignment}"
        server.run(lambda: ready(address))
