"""The options that name a second reader."""

import functools
from typing import TYPE_CHECKING, Any

import click

from clsi.commands.options import Command
from clsi.commands.translation import option
from clsi.messages import Message

if TYPE_CHECKING:
    from clsi.reader.reader import Reader


def reader_options(command: Command) -> Command:
    """Gives `reader`, and at the end tells of its faults."""

    @option("--reader", "url", metavar="URL", help="reader.help")
    @option("--reader-model", metavar="NAME", help="reader.help_model")
    @option("--reader-remote", is_flag=True, help="reader.help_remote")
    @functools.wraps(command)
    def with_reader(url: str | None, reader_model: str | None, reader_remote: bool, **others: Any) -> None:
        if url is None and (reader_model or reader_remote):
            raise click.UsageError(Message("reader.needs_address"))
        reader = None if url is None else _reader(url, reader_model, reader_remote)
        command(reader=reader, **others)
        if reader:
            reader.report()

    return with_reader


def _reader(url: str, model: str | None, remote: bool) -> "Reader":
    from clsi.reader.address import Address
    from clsi.reader.client import Client
    from clsi.reader.reader import Reader

    return Reader(Client(Address.of(url, remote), model))
