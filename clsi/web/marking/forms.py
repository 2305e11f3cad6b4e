"""What the pages' forms send, checked."""

import math
from collections.abc import Collection
from datetime import date
from pathlib import PureWindowsPath
from typing import Any, TypeVar

from flask import request
from pydantic import BaseModel, ValidationError

from clsi.errors import ClsiError
from clsi.feedback import WRITERS
from clsi.files.cells import shorten
from clsi.files.tables.mark_cells import parse_marks
from clsi.files.tables.pupils import Pupil
from clsi.messages import Message
from clsi.text.terminal import one_line
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Conflict
from clsi.web.book.texts import as_stored, storable
from clsi.web.marking.reading import File
from clsi.web.marking.uploads import MAX_FILES, MAX_MEGABYTES

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)

LONGEST_LINE = 200


class AskFirst(ClsiError):
    """The page asks her, and on her yes sends the form again."""


def ask(question: Message) -> None:
    """It returns only if she has said yes."""
    if not request.form.get("sure"):
        raise AskFirst(question)


def line(name: str, required: bool = False) -> str:
    if len(text := one_line(storable(request.form.get(name, ""))).strip()) > LONGEST_LINE:
        raise ClsiError(Message("mark.too_long", most=LONGEST_LINE))
    if required and not text:
        raise ClsiError(Message("mark.needs", field=Message(f"mark.{name}")))
    return text


def whole_number(name: str) -> int:
    """An id or a version, which the page itself fills in."""
    text = request.form.get(name, "")
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise ClsiError(Message("mark.bad_request" if text else "mark.choose_one"))
    return int(text)


def unchanged(shown: object) -> None:
    """The form's `was` must be what the book has now."""
    if request.form.get("was") != str(shown):
        raise Conflict


def particulars() -> Particulars:
    low, high = number(line("low") or "0"), number(line("high", required=True))
    if not low < high:
        raise ClsiError(Message("mark.bad_range"))
    try:
        day = date.fromisoformat(line("day")) if line("day") else date.today()
    except ValueError as error:
        raise ClsiError(Message("mark.not_a_date", text=shorten(line("day")))) from error
    return Particulars(
        line("title"), day.isoformat(), low, high, one_of(line("writers") or WRITERS[0], WRITERS)
    )


def pupil() -> Pupil:
    number = line("number")
    return Pupil(number, line("name", required=not number))


def number(typed: str) -> float:
    """As in a mark sheet. An input method's 。 is a decimal point."""
    try:
        (value,), grades = parse_marks([typed.replace("。", ".")])
    except ClsiError:
        value, grades = math.nan, ()
    if grades or not math.isfinite(value):
        raise ClsiError(Message("mark.not_a_number", text=shorten(typed)))
    return float(value)


def one_of(value: Any, choices: Collection[T]) -> T:
    if value not in choices:
        raise ClsiError(Message("mark.bad_request"))
    return value


def files() -> list[File]:
    chosen = [
        (field, one) for field in ("roster", "essays") for one in request.files.getlist(field) if one.filename
    ]
    if len(chosen) > MAX_FILES:
        raise ClsiError(Message("mark.too_large", megabytes=MAX_MEGABYTES, files=MAX_FILES))
    pages = _pages_each()
    return [
        File(_label(one.filename or ""), one.read(), field == "roster", pages=pages) for field, one in chosen
    ]


def _pages_each() -> int | None:
    if not (typed := line("pages")):
        return None
    if not (typed.isdecimal() and int(typed)):
        raise ClsiError(Message("own_pages.bad_pages"))
    return int(typed)


def _label(path: str) -> str:
    return one_line(PureWindowsPath(path).name)[-LONGEST_LINE:].strip(". ") or "_"


def sent(shape: type[Model]) -> Model:
    """A JSON body."""
    try:
        return shape.model_validate_json(as_stored(request.get_json()))
    except ValidationError as error:
        raise ClsiError(Message("mark.bad_request")) from error
