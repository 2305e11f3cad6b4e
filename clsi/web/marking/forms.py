"""What the pages send, checked."""

import math
from collections.abc import Callable, Collection
from datetime import date
from typing import Any, TypeVar

from flask import abort, request

from clsi.errors import ClsiError
from clsi.feedback import WRITERS
from clsi.feedback.results import TYPES
from clsi.files.cells import shorten
from clsi.files.tables.mark_cells import parse_marks
from clsi.files.tables.pupils import Pupil
from clsi.marking.decisions import OwnEdit, in_order
from clsi.messages import Message
from clsi.text.terminal import one_line
from clsi.web.book.assignments import Particulars
from clsi.web.book.texts import storable
from clsi.web.book.work import DECISIONS, Work

T = TypeVar("T")

LONGEST_LINE = 200
LONGEST_COMMENT = 5_000
LARGEST_ID = 2**63 - 1


def line(name: str, required: bool = False) -> str:
    text = one_line(_text(request.form.get(name, ""), LONGEST_LINE)).strip()
    if required and not text:
        raise ClsiError(Message("mark.needs", field=Message(f"mark.{name}")))
    return text


def whole_number(name: str) -> int:
    return _parsed(_id, request.form.get(name))


def particulars() -> Particulars:
    low, high = number(line("low") or "0"), number(line("high", required=True))
    if not low < high:
        raise ClsiError(Message("mark.bad_range"))
    day = _parsed(date.fromisoformat, line("day") or date.today().isoformat()).isoformat()
    return Particulars(line("title"), day, low, high, one_of(line("writers") or WRITERS[0], WRITERS))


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
    return value if value in choices else abort(400)


def work(text: str) -> tuple[int, Work]:
    """The version that it replaces, and the teacher's work on `text`."""

    def correction(start: int, end: int, suggested: str | None, type: str, note: str) -> OwnEdit:
        if not _id(start) <= _id(end) <= len(text):
            raise ValueError
        fix = None if suggested is None else _text(suggested, LONGEST_COMMENT)
        return OwnEdit(int(start), int(end), fix, one_of(type, ("", *TYPES)), _text(note, LONGEST_COMMENT))

    def read(sent: Any) -> tuple[int, Work]:
        mark = "" if sent["mark"] is None else _text(str(sent["mark"]), LONGEST_LINE).strip()
        return _id(sent["version"]), Work(
            number(mark) if mark else None,
            bool(sent["taken"]),
            None if sent["comment"] is None else _text(sent["comment"], LONGEST_COMMENT),
            {_id(finding): one_of(word, DECISIONS) for finding, word in sent["decisions"].items()},
            in_order(text, [correction(**own) for own in sent["corrections"]]),
        )

    return _parsed(read, request.get_json())


def _id(value: Any) -> int:
    if not 0 <= int(value) <= LARGEST_ID:
        raise ValueError
    return int(value)


def _text(text: str, longest: int) -> str:
    if len(text) > longest:
        raise ClsiError(Message("mark.too_long", most=longest))
    return storable(text)


def _parsed(parse: Callable[[Any], T], sent: Any) -> T:
    """No page of ours sends what fails here."""
    try:
        return parse(sent)
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        abort(400)
