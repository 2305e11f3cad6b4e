"""Where the model server is, and whether essays may go there."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from clsi.errors import ClsiError
from clsi.loopback import is_loopback
from clsi.messages import Message

_CLOUD = re.compile("[:-]cloud$")  # Ollama passes requests for such a model on to its own servers


class Address(NamedTuple):
    url: str  # of the API, as in http://127.0.0.1:11434/v1
    host: str
    remote_allowed: bool

    @classmethod
    def of(cls, given: str, remote_allowed: bool = False) -> "Address":
        """It connects to nothing, and looks up no name. No error quotes `given`, which might hold a key."""
        given = given.strip()
        try:
            parts = urlsplit(given if "://" in given else f"http://{given}")
            host, _ = parts.hostname or "", parts.port
        except ValueError as error:
            raise ClsiError(Message("reader.bad_address")) from error
        if "@" in parts.netloc or parts.query:
            raise ClsiError(Message("reader.key_in_address"))
        plain = re.fullmatch(
            r"([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/[\w./~%-]*)?", parts.netloc + parts.path, re.A
        )
        if parts.scheme not in ("http", "https") or not plain:
            raise ClsiError(Message("reader.bad_address"))
        if not (is_loopback(host) or remote_allowed):
            raise ClsiError(Message("reader.not_loopback", host=host))
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(f"{parts.scheme}://{parts.netloc}{path}", host, remote_allowed)

    def notice(self, model: str | None) -> Message | None:
        """Where the essays go, if they leave this computer. That is refused unless it was allowed."""
        if not is_loopback(self.host):
            return Message(
                "reader.sent_unencrypted" if self.url[:5] == "http:" else "reader.sent", url=self.url
            )
        if not _CLOUD.search(model or ""):
            return None
        if not self.remote_allowed:
            raise ClsiError(Message("reader.cloud_refused", model=model))
        return Message("reader.sent_to_cloud", model=model)
