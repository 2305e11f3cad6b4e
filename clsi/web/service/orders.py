"""What a request asks for: its essays and settings, checked."""

import json
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge
from werkzeug.wrappers import Request

from clsi.feedback import WRITERS
from clsi.files.cells import shorten
from clsi.files.essays.essay import MAX_ESSAY_LENGTH, Essay
from clsi.messages import Message

MAX_BODY = 4 * 2**20  # bytes
MAX_ESSAYS = 1000
FIRST_RATER = "first_rater"  # the one field of an essay that becomes a cell of its row

_Text = Annotated[str, Field(max_length=MAX_ESSAY_LENGTH)]
_Label = Annotated[str, Field(max_length=2000)]
_Prompt = Annotated[_Label | int | None, Field(description=Message("openapi.prompt"))]


class _Closed(BaseModel):
    # A misspelt name is refused: the result would not be the one meant.
    model_config = ConfigDict(extra="forbid", strict=True)


class SentEssay(_Closed):
    text: _Text
    id: _Label | int | None = None
    prompt: _Prompt = None
    first_rater: _Label | int | float | None = Field(None, description=Message("openapi.first_rater"))

    def as_essay(self, number: int, common_prompt: str | int | None) -> Essay:
        prompt = common_prompt if self.prompt is None else self.prompt
        return Essay(
            str(number if self.id is None else self.id).strip(),
            self.text,
            None if prompt is None else str(prompt).strip() or None,
            {} if self.first_rater is None else {FIRST_RATER: str(self.first_rater)},
            Message("service.essay", number=number),
            id_is_ordinal=self.id is None,
        )


_or_text = BeforeValidator(lambda one: {"text": one} if isinstance(one, str) else one, _Text | SentEssay)
SentEssays = Annotated[list[Annotated[SentEssay, _or_text]], Field(min_length=1, max_length=MAX_ESSAYS)]


class _Several(_Closed):
    essays: SentEssays
    prompt: _Prompt = None


class _ScoreSettings(_Closed):
    explain: bool | None = Field(None, description=Message("openapi.explain"))
    refer: float | None = Field(None, ge=0, le=1, description=Message("openapi.refer_share"))


class _CheckSettings(_Closed):
    writers: Literal[WRITERS] | None = Field(None, description=Message("openapi.writers"))  # type: ignore[valid-type]


class ScoreOne(_ScoreSettings, SentEssay): ...


class ScoreSeveral(_ScoreSettings, _Several): ...


class CheckOne(_CheckSettings, SentEssay): ...


class CheckSeveral(_CheckSettings, _Several): ...


class Order(NamedTuple):
    essays: list[Essay]
    explain: bool | None = None
    refer: float | None = None
    writers: str | None = None


def read_order(request: Request, one: type[SentEssay], several: type[_Several]) -> Order:
    """The body is `one` essay, `several`, or a bare list of essays."""
    body = _body(request)
    body = {"essays": body} if isinstance(body, list) else body
    form = several if isinstance(body, dict) and "essays" in body else one
    try:
        sent = form.model_validate(body)
    except ValidationError as error:
        raise _refusal(error, form) from None
    essays = enumerate(sent.essays if isinstance(sent, _Several) else [sent], 1)
    settings = sent.model_dump(include=set(Order._fields[1:]))
    order = Order([essay.as_essay(number, sent.prompt) for number, essay in essays], **settings)
    if order.refer is not None and not any(essay.cells for essay in order.essays):
        raise BadRequest(Message("service.no_first_rater"))
    return order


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


def _refusal(error: ValidationError, form: type[BaseModel]) -> HTTPException:
    """The catalogue has pydantic's kinds of fault. An unknown field comes first: it may be misspelt."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    path, place = fault["loc"], Message("service.request")
    if len(path) > 1 and isinstance(index := path[1], int):
        path, place, form = path[2:], Message("service.essay", number=index + 1), SentEssay
    details = {"name": shorten(str(path[0])) if path else "", "known": list(form.model_fields)}
    details |= fault.get("ctx", {})
    told = Message(f"request.{fault['type']}", place=place, **details)
    return RequestEntityTooLarge(told) if fault["type"].endswith("too_long") else BadRequest(told)
