"""The options that name a second reader."""

import functools
from typing import Any

import click

from clsi.commands.options import Command
from clsi.commands.translation import option
from clsi.messages import Message


def reader_options(command: Command) -> Command:
    """Gives `reader`, and at the end tells of its faults."""

    @option("--reader", "url", metavar="URL", help="reader.help")
    @option("--reader-model", metavar="NAME", help="reader.help_model")
    @option("--reader-remote", is_flag=True, help="reader.help_remote")
    @functools.wraps(command)
    def with_reader(url: str | None, reader_model: str | None, reader_remote: bool, **others: Any) -> None:
        if url is None and (reader_model or reader_remote):
            raise click.UsageError(Message("reader.needs_address"))
        if url is None:
            return command(reader=None, **others)
        from clsi.reader.reader import Reader

        reader = Reader.at(url, reader_model, reader_remote)
        reader.criteria = rubric.criteria if (rubric := others.get("rubric")) else ()
        command(reader=reader, **others)
        return reader.report()

    return with_reader
