"""What all the pages share."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from flask import current_app, g, render_template

from clsi.report.wording import Wording
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Book
from clsi.web.marking.background import Background


@dataclass
class Site:
    book: Book
    background: Background
    lang: str
    defaults: Particulars  # of a new assignment
    notices: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))  # by assignment


def site() -> Site:
    return current_app.extensions["clsi"]


def wording() -> Wording:
    return g.setdefault("say", Wording(site().lang))


def page(template: str, **values: Any) -> str:
    return render_template(template, say=wording(), **values)
