"""clsi serve"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands import options
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import option, subcommand

if TYPE_CHECKING:
    from clsi.reader.reader import Reader


@subcommand("serve")
@options.model_option
@option("--host", metavar="H", default="127.0.0.1", show_default=True, help="service.help_host")
@option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8000,
    show_default=True,
    help="service.help_port",
)
@option("--token", metavar="SECRET", envvar="CLSI_TOKEN", help="service.help_token")
@reader_options
@options.jobs_option
def command(model: Path, host: str, port: int, token: str | None, reader: "Reader | None", jobs: int) -> None:
    from clsi.web.service.running import serve

    serve(model, host, port, token, jobs, click.echo, reader)
