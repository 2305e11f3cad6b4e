"""Texts and messages as the book stores them."""

import json
from contextlib import suppress
from typing import Any

from clsi.messages import LANGUAGES, Message


def storable(text: str) -> str:
    """SQLite takes no half of a surrogate pair. The length stays the same."""
    return text.encode("utf-8", "replace").decode()


def as_stored(value: Any) -> str:
    return storable(json.dumps(value, ensure_ascii=False, default=lambda number: number.tolist()))


def stored_message(message: Message) -> str:
    plain = all(type(part) in (str, int, float, type(None)) for part in message.parameters.values())
    origin = {"key": message.key, "parameters": message.parameters} if plain else {}
    return as_stored({lang: message.to(lang) for lang in LANGUAGES} | origin)


def read_message(stored: str) -> Message:
    """The catalogue's own entry, as long as that still says the same."""
    parts = json.loads(stored)
    with suppress(KeyError):
        message = Message(parts["key"], **parts["parameters"])
        if all(message.to(lang) == parts[lang] for lang in LANGUAGES):
            return message
    return Message("common.translated", en=parts["en"], zh=parts["zh"])
