"""The service's routes, and who may use them."""

import logging
import traceback
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge, Unauthorized

from clsi import __version__
from clsi.errors import ClsiError
from clsi.files.outputs.records import json_text
from clsi.messages import Message
from clsi.web.guard import is_local, is_secret
from clsi.web.service.openapi import description
from clsi.web.service.orders import MAX_BODY, CheckOne, CheckSeveral, ScoreOne, ScoreSeveral, read_order
from clsi.web.service.queue import WorkQueue
from clsi.web.service.results import Results

_log = logging.getLogger(__name__)
_OPEN = ("health", "openapi")  # they need no token, and tell nothing of any essay
_EXPLAINED = {404: "service.no_route", 405: "service.wrong_method"}


def create_app(results: Results, queue: WorkQueue, token: str | None = None) -> Flask:
    """With no `token`, only this machine's programs are answered."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY

    @app.before_request
    def admit() -> None:
        if not token:
            if not is_local(request):
                raise Forbidden(Message("service.foreign"))
        elif request.endpoint not in _OPEN:
            given = request.authorization
            if not is_secret(given.token if given and given.type == "bearer" else None, token):
                raise Unauthorized(Message("service.no_token"))
        if (request.content_length or 0) > MAX_BODY:
            raise RequestEntityTooLarge(Message("service.too_large", most=MAX_BODY))

    @app.post("/score")
    def score() -> Response:
        order = read_order(request, ScoreOne, ScoreSeveral)
        if results.can_share(order):
            return _answer(queue.run_together(results.score_each, order))
        return _answer(queue.run(lambda: results.score(order)))

    @app.post("/check")
    def check() -> Response:
        order = read_order(request, CheckOne, CheckSeveral)
        return _answer(queue.run(lambda: results.check(order)))

    @app.get("/health")
    def health() -> Response:
        return _answer({"status": "ok", "version": __version__, "model": results.model.checksum})

    @app.get("/openapi.json")
    def openapi() -> Response:
        return _answer(description(needs_token=bool(token)))

    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(ClsiError, lambda error: _answer({"error": error.args[0]}, 422))
    app.register_error_handler(Exception, _failure)
    return app


def _answer(value: Any, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    content = json_text(value).encode("utf-8", "backslashreplace") + b"\n"
    return Response(content, status, headers, mimetype="application/json")


def _refusal(error: HTTPException) -> Response:
    status = error.code or 500
    answer = _answer(
        {"error": Message(_EXPLAINED[status]) if status in _EXPLAINED else error.description}, status
    )
    answer.headers.extend([header for header in error.get_headers() if header[0] != "Content-Type"])
    if status == 401:
        answer.headers["WWW-Authenticate"] = "Bearer"
    return answer


def _failure(error: Exception) -> Response:
    """The log has the place of the fault, and not its text, which might quote an essay."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error(Message("service.logged_fault", kind=type(error).__name__, frames=frames))
    return _answer({"error": Message("service.fault")}, 500)
