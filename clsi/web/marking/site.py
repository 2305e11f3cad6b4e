"""What all the pages share."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from flask import current_app, g, render_template

from clsi.report.wording import Wording
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Book, changes, setting
from clsi.web.marking.background import Background
from clsi.web.marking.first_start import FirstStart
from clsi.web.marking.second_reader import SecondReader
from clsi.web.marking.uploads import Uploads


@dataclass
class Site:
    book: Book
    background: Background
    lang: str
    defaults: Particulars  # of a new assignment
    uploads: Uploads = field(default_factory=Uploads)
    notices: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))  # by assignment
    first_start: FirstStart = field(default_factory=FirstStart)
    stop: Callable[[], None] = lambda: None  # the server
    backed_up: date | None = None  # the last day on which that was tried
    backup_failure: str | None = None
    letterbox: str = ""  # see book/edits.py
    reader: SecondReader = field(init=False)

    def __post_init__(self) -> None:
        self.reader = SecondReader(self.book)
        self.start_afresh()

    def start_afresh(self) -> None:
        """With a book that is new to the pages."""
        with self.book.reading() as db:
            self.letterbox = setting(db, "letterbox")
        self.notices.clear()
        self.uploads.close()

    def stamp(self) -> str:
        """It changes whenever a page might."""
        with self.book.reading() as db:
            in_memory = (
                self.lang,
                list(self.background.failures),
                self.uploads.states(),
                self.reader.state(),
                id(self),
            )
            return f"{changes(db)}-{hash(str((in_memory, self.first_start.progress))):x}"


def site() -> Site:
    return current_app.extensions["clsi"]


def wording() -> Wording:
    return g.setdefault("say", Wording(site().lang))


def page(template: str, **values: Any) -> str:
    return render_template(template, say=wording(), preparing=site().first_start.progress, **values)
