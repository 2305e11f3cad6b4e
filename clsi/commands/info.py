"""clsi info"""

from pathlib import Path

import click

from clsi.commands import options


@click.command("info")
@click.argument("file", type=options.FILE, default="clsi.model")
@click.option("--format", type=click.Choice(["table", "json"]), default="table", show_default=True)
def command(file: Path, format: str) -> None:
    """Describe a model or a language model, and check that it is whole.

    \b
    Example:
      clsi info clsi.model
    """
    from clsi.report.description import as_text, describe
    from clsi.text.output import write_json, write_text

    if format == "json":
        write_json(describe(file), None)
    else:
        write_text(as_text(describe(file)), None)
