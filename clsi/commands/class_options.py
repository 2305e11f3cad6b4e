"""The options for a class: who is in it, and what is handed back."""

from pathlib import Path

import click

from clsi.commands.options import FILE
from clsi.commands.translation import option

roster_option = option("--roster", type=FILE, metavar="TABLE", help="roster.help")
hand_back_option = option(
    "--hand-back", type=click.Path(path_type=Path), metavar="DIR", help="hand_back.help"
)
