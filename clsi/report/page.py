"""Templates to one self-contained file. Every value is escaped."""

from pathlib import Path
from typing import Any

import jinja2

from clsi import __version__
from clsi.report.wording import Wording
from clsi.storage.atomic import atomic_write
from clsi.text.terminal import printable


def write_page(path: Path, template: str, say: Wording, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("clsi.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(say=say, version=__version__, zip=zip)
    with atomic_write(path) as file:
        for part in environment.get_template(template).generate(values):
            file.write(printable(part).encode("utf-8", "replace"))
