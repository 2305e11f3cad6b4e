"""Asking a server that speaks the OpenAI-compatible chat API. Its faults are all told as a `ServerFault`."""

import hashlib
import json
import logging
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import openai
from pydantic import BaseModel, Field, ValidationError

from clsi.errors import ClsiError
from clsi.files.cells import shorten
from clsi.loopback import is_loopback
from clsi.messages import Message
from clsi.reader.address import Address
from clsi.reader.faults import ServerFault
from clsi.storage.atomic import atomic_write
from clsi.storage.cache import cache_folder

Shape = TypeVar("Shape", bound=BaseModel)

_log = logging.getLogger(__name__)
_MOST_TOKENS = 4096  # of an answer
_MOST_TIMEOUTS = 3  # in a row, after which the server is left alone
_LISTING_WAIT = 10  # seconds
# Some servers leave a model's thoughts before its answer, or a Markdown fence around it.
_WRAPPING = re.compile(r"(?s)\A(?:<think>.*?</think>\s*)?(?:```(?:json)?)?|```\Z")
# The client library would add others from the environment, which are meant for another server.
_HEADERS = ("host", "accept", "content-type", "content-length", "user-agent", "x-stainless-raw-response")


class _Listed(BaseModel):
    id: str = Field(min_length=1, max_length=500, pattern=r"^[^\p{Cc}]*$")


class _Listing(BaseModel):
    data: list[_Listed] | None


class _Said(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice]


class Client:
    def __init__(self, address: Address, model: str | None = None, cached: bool = True) -> None:
        self.address, self.named, self._timeouts = address, model, 0
        self.cached, self.notice = cached, address.notice(model)
        self._key, self._wait = _key(), _wait()
        if self.notice:
            _log.warning(self.notice)
        http = openai.DefaultHttpxClient(
            follow_redirects=False,
            trust_env=not is_loopback(address.host),  # no proxy
            event_hooks={"request": [self._set_headers]},
        )
        self._api = openai.OpenAI(base_url=address.url, api_key="-", max_retries=0, http_client=http)

    def _set_headers(self, request: Any) -> None:
        for name in set(request.headers).difference(_HEADERS):
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    @cached_property
    def model(self) -> str:
        """The one that was named, or else the server's only one."""
        if self.named:
            return self.named
        with self._faults():
            listing = self._api.models.with_raw_response.list(timeout=min(self._wait, _LISTING_WAIT)).content
            names = [one.id for one in _Listing.model_validate_json(listing).data or []]
        names = [name for name in names if "embed" not in name.lower()]
        if not names:
            raise ServerFault("no_model")
        if len(names) > 1:
            raise ClsiError(Message("reader.which_model", models=list(map(shorten, names[:20]))))
        if not self.notice and (notice := self.address.notice(names[0])):
            self.notice = notice
            _log.warning(notice)
        return names[0]

    def ask(self, instructions: str, material: str, shape: type[Shape]) -> Shape:
        """Only a sound answer is kept in the cache, so a rerun asks again for the others."""
        schema = {"name": shape.__name__, "strict": True, "schema": shape.model_json_schema()}
        request: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": material}],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "max_tokens": _MOST_TOKENS,
            "temperature": 0,
            "seed": 0,
        }
        path = cache_folder() / "reader" / f"{hashlib.sha256(json.dumps(request).encode()).hexdigest()}.json"
        if self.cached:
            with suppress(OSError, ValidationError):
                return shape.model_validate_json(path.read_bytes())
        with self._faults():
            answer = shape.model_validate_json(self._complete(request))
        if self.cached:
            with suppress(OSError, ClsiError):  # a full disk costs only the next run's time
                path.parent.mkdir(mode=0o700, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(answer.model_dump_json().encode())
        return answer

    def _complete(self, request: dict[str, Any]) -> str:
        body = self._api.chat.completions.with_raw_response.create(**request, timeout=self._wait).content
        choices = _Completion.model_validate_json(body).choices if body.strip() else []
        if choices and choices[0].finish_reason == "length":
            raise ServerFault("cut_off")
        if not choices or not (content := (choices[0].message.content or "").strip()):
            raise ServerFault("empty")
        return _WRAPPING.sub("", content)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        if (timeouts := self._timeouts) >= _MOST_TIMEOUTS:
            raise ServerFault("given_up", count=timeouts)
        self._timeouts = 0
        try:
            yield
        except openai.APITimeoutError as error:
            self._timeouts = timeouts + 1
            raise ServerFault("timeout") from error
        except openai.APIConnectionError as error:
            raise ServerFault("unreachable") from error
        except openai.APIStatusError as error:
            raise ServerFault(_kind(error), status=error.status_code) from error
        except ValidationError as error:
            raise ServerFault("malformed") from error


def _kind(error: openai.APIStatusError) -> str:
    if 300 <= error.status_code < 400:
        return "redirect"
    if error.status_code == 413 or re.search(
        "context.(size|length|window)", error.response.text, re.IGNORECASE
    ):
        return "too_long"
    return {401: "key", 403: "key", 404: "not_found", 429: "busy"}.get(error.status_code, "status")


def _key() -> str:
    key = os.environ.get("CLSI_READER_KEY", "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise ClsiError(Message("reader.bad_key"))
    return key


def _wait() -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(os.environ.get("CLSI_READER_TIMEOUT") or 300)) < math.inf:
            return min(seconds, 86_400)
    raise ClsiError(Message("reader.bad_timeout"))
