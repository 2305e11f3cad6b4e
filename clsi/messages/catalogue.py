"""The catalogues: a folder for each language, with a TOML file for each subject."""

import functools
import tomllib
from pathlib import Path
from typing import Any


def entry(lang: str, key: str) -> Any:
    name, _, item = key.partition(".")
    return table(lang, name)[item]


@functools.cache
def table(lang: str, name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / lang / f"{name}.toml").read_text("utf-8"))
