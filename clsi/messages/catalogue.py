"""The catalogues: one TOML file a language, with a table for each subject."""

import functools
import re
import tomllib
from pathlib import Path
from typing import Any

_TABLE = re.compile(r"^\[(\w+)\]\n", re.MULTILINE)


def entry(lang: str, key: str) -> Any:
    name, _, item = key.partition(".")
    return table(lang, name)[item]


@functools.cache
def table(lang: str, name: str) -> dict[str, Any]:
    """Tables are parsed one by one as they are needed, since a short run needs few of them."""
    return tomllib.loads(sources(lang)[name])


@functools.cache
def sources(lang: str) -> dict[str, str]:
    parts = _TABLE.split(Path(__file__).with_name(f"{lang}.toml").read_text("utf-8"))[1:]
    return dict(zip(parts[::2], parts[1::2], strict=True))
