"""What a request asks for: its essays and settings, checked."""

import json
from dataclasses import dataclass
from typing import Any

from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.wrappers import Request

from clsi.feedback import WRITERS
from clsi.files.cells import shorten
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay
from clsi.messages import Message

MAX_BODY = 4 * 2**20  # bytes
MAX_ESSAYS = 1000
MAX_LABEL = 2000  # characters of an id or a prompt

FIRST_RATER = "first_rater"  # the one field of an essay that becomes a cell of its row
_ESSAY_FIELDS = ("text", "id", "prompt", FIRST_RATER)
_KINDS: dict[str, tuple[type, ...]] = {
    "essays": (list,),
    "text": (str,),
    "id": (str, int),
    "prompt": (str, int),
    FIRST_RATER: (int, float, str),
    "explain": (bool,),
    "refer": (int, float),
    "writers": (str,),
}


@dataclass(frozen=True)
class Order:
    essays: list[Essay]
    explain: bool = False
    refer: float | None = None
    writers: str | None = None


def read_order(request: Request, settings: tuple[str, ...]) -> Order:
    """The body is one essay, a list of them, or an object that has them as `essays`, with its `settings`."""
    body = _body(request)
    body = {"essays": body} if isinstance(body, list) else body
    if isinstance(body, dict) and "essays" in body:
        fields = _fields(body, ("essays", "prompt", *settings), Message("service.request"))
        items = fields.get("essays", [])
    else:
        fields = _fields(body, (*_ESSAY_FIELDS, *settings), Message("service.request"))
        items = [{name: value for name, value in fields.items() if name in _ESSAY_FIELDS}]
    if not items:
        raise BadRequest(Message("service.no_essays"))
    if len(items) > MAX_ESSAYS:
        raise RequestEntityTooLarge(Message("service.too_many", count=len(items), most=MAX_ESSAYS))
    if fields.get("writers", WRITERS[0]) not in WRITERS:
        raise BadRequest(
            Message("check.unknown_writers", value=shorten(fields["writers"]), choices=list(WRITERS))
        )
    if not 0 <= fields.get("refer", 0) <= 1:
        raise BadRequest(Message("service.share"))
    essays = [_essay(item, number, fields.get("prompt")) for number, item in enumerate(items, 1)]
    if "refer" in fields and not any(essay.cells for essay in essays):
        raise BadRequest(Message("service.no_first_rater"))
    return Order(essays, **{name: fields[name] for name in settings if name in fields})


def _body(request: Request) -> Any:
    try:
        text = request.get_data().decode("utf-8-sig")
        if request.mimetype == "text/plain":
            return {"text": text}
        body = json.loads(text)
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()  # no half of a surrogate pair, no NaN
    except UnicodeError as error:
        raise BadRequest(Message("service.not_utf8")) from error
    except json.JSONDecodeError as error:
        raise BadRequest(Message("service.not_json", line=error.lineno, column=error.colno)) from error
    except (ValueError, RecursionError) as error:
        raise BadRequest(Message("service.odd_json")) from error
    return body


def _fields(item: Any, known: tuple[str, ...], place: str) -> dict[str, Any]:
    """Those that are not null. A misspelt name is refused: the result would not be the one meant."""
    if not isinstance(item, dict):
        raise BadRequest(Message("service.not_object", place=place))
    for name, value in item.items():
        if name not in known:
            raise BadRequest(Message("service.unknown", place=place, name=shorten(name), known=list(known)))
        if value is not None and type(value) not in _KINDS[name]:
            wanted = Message(f"service.kind_{_KINDS[name][0].__name__}")
            raise BadRequest(Message("service.wrong_kind", place=place, name=name, wanted=wanted))
    return {name: value for name, value in item.items() if value is not None}


def _essay(item: Any, number: int, common_prompt: str | int | None) -> Essay:
    place = Message("service.essay", number=number)
    fields = _fields({"text": item} if isinstance(item, str) else item, _ESSAY_FIELDS, place)
    if "text" not in fields:
        raise BadRequest(Message("service.no_text", place=place))
    if common_prompt is not None:
        fields.setdefault("prompt", common_prompt)
    cells = {name: str(value) for name, value in fields.items()}
    for name, cell in cells.items():
        if len(cell) > (most := MAX_ESSAY_LENGTH if name == "text" else MAX_LABEL):
            raise RequestEntityTooLarge(Message("service.too_long", place=place, name=name, most=most))
    return Essay(
        cells.get("id", str(number)).strip(),
        cells["text"],
        cells.get("prompt", "").strip() or None,
        {FIRST_RATER: cells[FIRST_RATER]} if FIRST_RATER in cells else {},
        place,
        id_is_ordinal="id" not in cells,
    )
