"""The catalogues: a folder for each language, a TOML file for each topic, and a table for each subject."""

import functools
import tomllib
from pathlib import Path
from typing import Any


def entry(lang: str, key: str) -> Any:
    name, _, item = key.partition(".")
    return table(lang, name)[item]


@functools.cache
def table(lang: str, name: str) -> dict[str, Any]:
    """Only the topic that holds it is parsed: all of them would slow every start."""
    return _parsed(next((text for text in _topics(lang) if f"\n[{name}]\n" in text), ""))[name]


@functools.cache
def _topics(lang: str) -> list[str]:
    return [path.read_text("utf-8") for path in Path(__file__).with_name(lang).glob("*.toml")]


_parsed = functools.cache(tomllib.loads)
