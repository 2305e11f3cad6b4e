"""Every text that a person reads, from a catalogue for each language.

`Message("stored.damaged", path=path)` is the entry `damaged` in en/stored.toml and zh/stored.toml, filled in
by `str.format`. It is a string in the current language, so it serves as an error's text, a notice or a
heading, and `.to("zh")` gives it in another. A parameter that is a message follows the language, and a list
is joined with that language's commas. An entry with the forms `one` and `other` is chosen by the parameter
`count`.
"""

import errno
from typing import Any, Self

from clsi.messages.catalogue import entry
from clsi.messages.language import LANGUAGES, data_language, language, report_language, speaking

__all__ = [
    "LANGUAGES",
    "Message",
    "cause_of",
    "data_language",
    "language",
    "render",
    "report_language",
    "speaking",
    "translated",
]

_EXPLAINED = ("ENOENT", "EACCES", "EPERM", "EISDIR", "ENOTDIR", "ENOSPC", "EROFS", "ENAMETOOLONG", "EIO")


class Message(str):
    key: str
    parameters: dict[str, Any]

    def __new__(cls, key: str, /, **parameters: Any) -> Self:
        message = super().__new__(cls, render(language(), key, parameters))
        message.key, message.parameters = key, parameters
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.key,), self.parameters

    def to(self, lang: str) -> str:
        return render(lang, self.key, self.parameters)


def render(lang: str, key: str, parameters: dict[str, Any]) -> str:
    template = entry(lang, key)
    if isinstance(template, dict):
        template = template["one" if parameters["count"] == 1 else "other"]
    return template.format_map({name: translated(value, lang) for name, value in parameters.items()})


def translated(value: Any, lang: str) -> Any:
    """A message in `lang`, or a list as its items between commas. Anything else is left as it is."""
    if isinstance(value, list):
        return entry(lang, "common.comma").join(str(translated(item, lang)) for item in value)
    return value.to(lang) if isinstance(value, Message) else value


def cause_of(error: OSError) -> str:
    """Why the system refused. A rare cause is given in the system's own words."""
    name = errno.errorcode.get(error.errno or 0)
    return Message(f"system.{name}") if name in _EXPLAINED else error.strerror or str(error)
