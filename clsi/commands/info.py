"""clsi info"""

from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.translation import option, subcommand


@subcommand("info")
@click.argument("file", type=options.FILE, default="clsi.model")
@option(
    "--format",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="help.info_format",
)
def command(file: Path, format: str) -> None:
    from clsi.files.outputs.records import write_json, write_text
    from clsi.messages import data_language
    from clsi.report.description import as_text, describe
    from clsi.report.wording import Wording

    if format == "json":
        write_json(describe(file, Wording(data_language())), None)
    else:
        write_text(as_text(describe(file, Wording()), Wording()), None)
