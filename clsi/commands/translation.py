"""click in the user's language: its own texts, and help that is looked up only when it is shown."""

import importlib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from clsi.messages import LANGUAGES, Message, language
from clsi.messages.catalogue import table

_WIDE = "[\u3000-\u9fff\uff01-\uff60]"
_CLOSING = "[，。；：、）]"


def translate_click() -> None:
    """click marks its texts for gettext but ships no translations, so its modules get our catalogue."""
    for name in ("core", "decorators", "exceptions", "formatting", "parser", "types"):
        vars(importlib.import_module(f"click.{name}")).update(_=_gettext, ngettext=_ngettext)


def _gettext(english: str) -> str:
    return english if language() == "en" else table(language(), "click").get(english, english)


def _ngettext(one: str, other: str, count: int) -> str:
    return _gettext(one if count == 1 else other)


def asked_language(arguments: Sequence[str]) -> str | None:
    """The last --lang. It is needed before click parses anything, which may end in an error or in help."""
    asked = None
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if argument == "--":
            break
        if before == "--lang" or argument.startswith("--lang="):
            asked = argument.removeprefix("--lang=")
    return asked if asked in LANGUAGES else None


class _Catalogued:
    """Its `help` is given as a catalogue key."""

    @property
    def help(self) -> str | None:
        return Message(self._help_key) if self._help_key else None

    @help.setter
    def help(self, key: str | None) -> None:
        self._help_key = key


class Option(_Catalogued, click.Option):
    pass


class _Formatter(click.HelpFormatter):
    """click counts characters to wrap, and only at spaces. Until that is done, a wide one gets a filler."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, re.sub("[A-Z]+", lambda word: _gettext(word[0]), args), prefix)

    def write_text(self, text: str) -> None:
        super().write_text(_filled(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], *arguments: Any, **options: Any) -> None:
        super().write_dl([(term, _filled(text)) for term, text in rows], *arguments, **options)

    def getvalue(self) -> str:
        return re.sub(f"(?<={_WIDE})[ \0]", "", super().getvalue())


def _filled(text: str) -> str:
    """The filler is a space, except before a mark that must not start a line."""
    return re.sub(f"({_WIDE})(?!\0)", r"\1 ", re.sub(f"({_WIDE})(?={_CLOSING})", "\\1\0", text))


class _Context(click.Context):
    formatter_class = _Formatter


class Translated(_Catalogued, click.Command):
    context_class = _Context

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.params.append(
            Option(["--lang"], type=click.Choice(LANGUAGES), expose_value=False, help="help.lang")
        )

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        option = super().get_help_option(ctx)
        if option:
            option.help = Message("help.help")
        return option

    def get_short_help_str(self, limit: int = 45) -> str:
        return (self.help or "").partition("\n")[0]


def option(*names: str, **settings: Any) -> Callable[[Any], Any]:
    """`click.option`, with a catalogue key for its help."""
    return click.option(*names, cls=Option, **settings)


def subcommand(name: str) -> Callable[[Any], click.Command]:
    """`click.command`. Its help is the catalogue's `commands.<name>`."""
    return click.command(name, cls=Translated, help=f"commands.{name}")
