"""The service's OpenAPI description. The models of its answers serve only to describe them."""

from typing import Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from clsi import __version__
from clsi.feedback.results import PRAISE_KINDS, TYPES, AwkwardSpan, Correction
from clsi.files.essays.essay import MAX_ESSAY_LENGTH
from clsi.messages import Message
from clsi.web.service import orders
from clsi.web.service.queue import MAX_WAITING

_REFUSALS = (400, 401, 403, 413, 422, 429)


class _Span(BaseModel):
    start: int = Field(description=Message("openapi.offset"))
    end: int


class FlagSpan(_Span):
    code: str


class AsideSpan(_Span):
    part: Literal["title", "name", "comment"]


class PraiseSpan(_Span):
    kind: Literal[PRAISE_KINDS]  # type: ignore[valid-type]


class EditSpan(_Span):
    suggested: str | None
    type: Literal[TYPES]  # type: ignore[valid-type]
    confidence: float
    message: str
    source: str


class CheckRecord(BaseModel):
    id: str
    corrected: str
    corrections: list[Correction]
    awkward: list[AwkwardSpan]
    edits: list[EditSpan]
    revised: str
    praise: list[PraiseSpan]
    comment: str | None
    vocabulary: dict[str, list[str]] = {}
    errors_by_type: dict[str, int] = {}
    set_aside: list[AsideSpan] = []


class TraitRecord(BaseModel):
    score: float | str | None
    raw: float | None
    low: float | None
    high: float | None


class ReasonRecord(BaseModel):
    code: str
    text: str
    points: float | None


class ScoreRecord(TraitRecord):
    id: str
    flags: list[str]
    reasons: list[str]
    spans: list[FlagSpan]
    final: float | str | None = Field(description=Message("openapi.final"))
    reliability: str
    model: str = Field(description=Message("openapi.model"))
    traits: dict[str, TraitRecord] = {}
    start: float | None = None
    explanation: list[ReasonRecord] = []
    set_aside: list[AsideSpan] = []
    gap: float | None = None
    refer: bool = False
    refer_reason: str | None = None


class Health(BaseModel):
    status: str
    version: str
    model: str = Field(description=Message("openapi.model"))


class Refusal(BaseModel):
    error: str


_BODIES: dict[str, Any] = {
    "score_order": orders.ScoreOne | orders.ScoreSeveral | orders.SentEssays,
    "check_order": orders.CheckOne | orders.CheckSeveral | orders.SentEssays,
    "score": list[ScoreRecord],
    "check": list[CheckRecord],
    "health": Health,
    "description": dict,
    "refusal": Refusal,
}


def description(needs_token: bool) -> dict[str, Any]:
    schemas, parts = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(body)) for name, body in _BODIES.items()],
        ref_template="#/components/schemas/{model}",
    )

    def content(name: str) -> dict[str, Any]:
        return {"application/json": {"schema": schemas[name, "validation"]}}

    def operation(name: str, refusals: tuple[int, ...] = ()) -> dict[str, Any]:
        responses = {
            str(status): {"description": Message(f"openapi.status_{status}"), "content": content(body)}
            for status, body in ({200: name} | dict.fromkeys(refusals, "refusal")).items()
        }
        return {"operationId": name, "summary": Message(f"openapi.{name}"), "responses": responses}

    def post(name: str) -> dict[str, Any]:
        plain = {"text/plain": {"schema": {"type": "string", "maxLength": MAX_ESSAY_LENGTH}}}
        body = {"required": True, "content": content(f"{name}_order") | plain}
        return operation(name, _REFUSALS) | {"security": [{"token": []}] * needs_token, "requestBody": body}

    about = Message(
        "openapi.about",
        size=orders.MAX_BODY,
        essays=orders.MAX_ESSAYS,
        length=MAX_ESSAY_LENGTH,
        waiting=MAX_WAITING,
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "clsi", "version": __version__, "description": about},
        "paths": {
            "/score": {"post": post("score")},
            "/check": {"post": post("check")},
            "/health": {"get": operation("health")},
            "/openapi.json": {"get": operation("description")},
        },
        "components": {
            "schemas": parts["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
