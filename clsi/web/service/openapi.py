"""The service's OpenAPI description."""

from typing import Any

from clsi import __version__
from clsi.feedback import WRITERS
from clsi.feedback.results import PRAISE_KINDS, TYPES
from clsi.files.essays.essay import MAX_ESSAY_LENGTH
from clsi.messages import Message
from clsi.web.service.orders import MAX_BODY, MAX_ESSAYS, MAX_LABEL
from clsi.web.service.queue import MAX_WAITING

Schema = dict[str, Any]

_REFUSALS = (400, 401, 403, 413, 422, 429)


def description(needs_token: bool) -> Schema:
    explain = _of("boolean", about="explain")
    refer = _of("number", about="refer_share", minimum=0, maximum=1)
    writers = {"enum": list(WRITERS), "description": Message("openapi.writers")}
    health = _record(status=_of("string"), version=_of("string"), model=_of("string", about="model"))
    security: list[Schema] = [{"token": []}] if needs_token else []
    limits = {"size": MAX_BODY, "essays": MAX_ESSAYS, "length": MAX_ESSAY_LENGTH, "waiting": MAX_WAITING}
    return {
        "openapi": "3.1.0",
        "info": {"title": "clsi", "version": __version__, "description": Message("openapi.about", **limits)},
        "paths": {
            "/score": {"post": _post("score", _scores(), security, explain=explain, refer=refer)},
            "/check": {"post": _post("check", _feedback(), security, writers=writers)},
            "/health": {"get": _operation("health", health)},
            "/openapi.json": {"get": _operation("description", _of("object"))},
        },
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _operation(name: str, result: Schema, refusals: tuple[int, ...] = ()) -> Schema:
    answers = {200: result} | dict.fromkeys(refusals, _record(error=_of("string")))
    responses = {
        str(status): {
            "description": Message(f"openapi.status_{status}"),
            "content": {"application/json": {"schema": schema}},
        }
        for status, schema in answers.items()
    }
    return {"operationId": name, "summary": Message(f"openapi.{name}"), "responses": responses}


def _post(name: str, result: Schema, security: list[Schema], **settings: Schema) -> Schema:
    text = _of("string", maxLength=MAX_ESSAY_LENGTH)
    prompt = _of("string", "integer", "null", about="prompt", maxLength=MAX_LABEL)
    fields = {
        "text": text,
        "id": _of("string", "integer", "null", maxLength=MAX_LABEL),
        "prompt": prompt,
        "first_rater": _of("number", "string", "null", about="first_rater"),
    }
    essays = _list({"oneOf": [text, _closed("text", fields)]}) | {"minItems": 1, "maxItems": MAX_ESSAYS}
    batch = _closed("essays", {"essays": essays, "prompt": prompt, **settings})
    content = {
        "application/json": {"schema": {"oneOf": [_closed("text", fields | settings), batch, essays]}},
        "text/plain": {"schema": text},
    }
    request = {"security": security, "requestBody": {"required": True, "content": content}}
    return _operation(name, _list(result), _REFUSALS) | request


def _scores() -> Schema:
    mark, number = _of("number", "string", "null"), _of("number", "null")
    estimate = {"score": mark, "raw": number, "low": number, "high": number}
    record = _record(
        id=_of("string"),
        **estimate,
        flags=_list(_of("string")),
        reasons=_list(_of("string")),
        spans=_spans(code=_of("string")),
        final=_of("number", "string", "null", about="final"),
        reliability=_of("string"),
        model=_of("string", about="model"),
    )
    record["properties"] |= {
        "traits": _of("object", additionalProperties=_record(**estimate)),
        "start": number,
        "explanation": _list(_record(code=_of("string"), text=_of("string"), points=number)),
        "gap": number,
        "refer": _of("boolean"),
        "refer_reason": _of("string", "null"),
    }
    return record


def _feedback() -> Schema:
    text, number = _of("string"), _of("number")
    record = _record(
        id=text,
        corrected=text,
        corrections=_list(_record(offset=_of("integer"), found=text, suggested=text, confidence=number)),
        awkward=_spans(severity=number),
        edits=_spans(
            suggested=_of("string", "null"), type={"enum": list(TYPES)}, confidence=number, message=text
        ),
        revised=text,
        praise=_spans(kind={"enum": list(PRAISE_KINDS)}),
        comment=_of("string", "null"),
    )
    record["properties"] |= {
        "vocabulary": _of("object", additionalProperties=_list(text)),
        "errors_by_type": _of("object", additionalProperties=_of("integer")),
    }
    return record


def _of(*types: str, about: str | None = None, **rules: Any) -> Schema:
    told = {"description": Message(f"openapi.{about}")} if about else {}
    return {"type": list(types) if types[1:] else types[0], **told, **rules}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _record(**fields: Schema) -> Schema:
    return {"type": "object", "required": list(fields), "properties": fields}


def _closed(required: str, fields: Schema) -> Schema:
    return _record(**fields) | {"required": [required], "additionalProperties": False}


def _spans(**fields: Schema) -> Schema:
    return _list(_record(start=_of("integer", about="offset"), end=_of("integer"), **fields))
