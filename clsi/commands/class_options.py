"""The options for a class: who is in it, how it is marked, and what is handed back."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands.options import FILE
from clsi.commands.translation import option

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric


def _rubric(_context: click.Context, _option: click.Parameter, name: str | None) -> "Rubric | None":
    if name is None:
        return None
    from clsi.marking.rubrics.reading import read_rubric

    return read_rubric(name)


rubric_option = option("--rubric", metavar="NAME|FILE", callback=_rubric, help="rubric.help")
roster_option = option("--roster", type=FILE, metavar="TABLE", help="roster.help")
pages_option = option("--pages", type=click.IntRange(min=1), metavar="N", help="handwriting.help_pages")
hand_back_option = option(
    "--hand-back", type=click.Path(path_type=Path), metavar="DIR", help="hand_back.help"
)
