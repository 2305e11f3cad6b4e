"""click in the user's language: its own texts, and help that is looked up only when it is shown."""

import importlib
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import click

from clsi.messages import LANGUAGES, Message, language
from clsi.messages.catalogue import table
from clsi.text.terminal import width

_FILLER = "\0"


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
    """click wraps by counting characters, so each wide one is followed by a filler until that is done."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        super().write_usage(prog, re.sub("[A-Z]+", lambda word: _gettext(word[0]), args), prefix)

    def write_text(self, text: str) -> None:
        super().write_text(_filled(text))

    def write_dl(self, rows: Iterable[tuple[str, str]], *arguments: Any, **options: Any) -> None:
        super().write_dl([(term, _filled(text)) for term, text in rows], *arguments, **options)

    def getvalue(self) -> str:
        return re.sub(f"(?<=\n)( *){_FILLER}|{_FILLER}", r"\1", super().getvalue())


def _filled(text: str) -> str:
    return "".join(char + _FILLER * (width(char) - 1) for char in text)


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
