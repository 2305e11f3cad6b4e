"""Templates to one self-contained file. Every value is escaped."""

import functools
from pathlib import Path
from typing import Any

import jinja2

from clsi import __version__
from clsi.files.outputs.receipts import output_file
from clsi.report.wording import Wording
from clsi.text.terminal import printable


@functools.cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("clsi.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(version=__version__, zip=zip)
    templates.filters["css"] = _css_string
    return templates


def _css_string(text: str) -> str:
    """`text` as it can stand between quotation marks in a style sheet."""
    return "".join(f"\\{ord(character):06x}" for character in printable(text).replace("\n", " "))


def write_page(path: Path, template: str, say: Wording, **values: Any) -> None:
    templates = environment().overlay(cache_size=400)
    templates.globals = templates.globals | {"say": say}  # for imported macros too
    with output_file(path) as file:
        for part in templates.get_template(template).generate(values):
            file.write(printable(part).encode("utf-8", "replace"))
