"""Which language is spoken, and to whom."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

LANGUAGES = ("zh", "en")
_WINDOWS_CHINESE = 0x04  # the primary language, in the low ten bits of a language identifier


@dataclass(frozen=True)
class _Choice:
    asked: str | None = None  # with --lang
    system: str = "en"  # only a command follows the system: programs may read the API's messages


_choice = _Choice()  # not a context variable, which worker threads would not inherit


def language() -> str:
    """Of the terminal, of errors and of notices."""
    return _choice.asked or _from_environment() or _choice.system


def data_language() -> str:
    """Of headings and reasons in CSV, workbooks and JSON. Programs read those, so only --lang changes it."""
    return _choice.asked or "en"


def report_language() -> str:
    """Of web pages, which are read by others than whoever made them."""
    return _choice.asked or "zh"


@contextmanager
def speaking(asked: str | None) -> Iterator[None]:
    """For the length of a command: the language that was `asked` for, or else the system's."""
    global _choice
    before, _choice = _choice, _Choice(asked, system_language())
    try:
        yield
    finally:
        _choice = before


def system_language() -> str:
    """By the variables that gettext reads or, on Windows where none is set, by the display language."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if locale not in ("C", "POSIX") and (preferred := os.environ.get("LANGUAGE") or locale):
        return _spoken(preferred)
    if sys.platform == "win32" and not locale:
        import ctypes

        return "zh" if ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF == _WINDOWS_CHINESE else "en"
    return "en"


def _from_environment() -> str | None:
    name = os.environ.get("CLSI_LANG", "").strip()
    return _spoken(name) if name else None


def _spoken(locale: str) -> str:
    return "zh" if locale.lower().startswith("zh") else "en"
