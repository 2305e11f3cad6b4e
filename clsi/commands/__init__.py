"""The command line. A command's module is imported only when that command runs."""

import gc
import importlib
import io
import logging
import sys
from collections.abc import Sequence
from typing import Any

import click

from clsi import __version__
from clsi.commands.translation import Option, Translated, asked_language, translate_click
from clsi.errors import ClsiError
from clsi.messages import Message, cause_of, speaking
from clsi.text.terminal import printable

COMMANDS = (
    "mark",
    "transcribe",
    "build-lm",
    "fit",
    "score",
    "evaluate",
    "check",
    "compare",
    "pick",
    "serve",
    "info",
)


class _Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = printable(record.getMessage())
        if record.levelno < logging.WARNING:
            click.echo(message, err=True)
        elif message not in self._warned:  # cross-validation meets the same trouble in every fold
            self._warned.add(message)
            click.echo(Message("usage.warning", text=message), err=True)


class _Commands(Translated, click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **options: Any) -> Any:  # type: ignore[override]
        translate_click()
        with speaking(asked_language(sys.argv[1:] if args is None else args)):
            return super().main(args, *more, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return importlib.import_module(f"clsi.commands.{name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        logger, handler = logging.getLogger("clsi"), _Notices()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left
        except OSError as error:
            cause = cause_of(error)
            told = Message("common.labelled", label=error.filename, text=cause) if error.filename else cause
            raise click.ClickException(printable(told)) from error
        except ClsiError as error:
            raise click.ClickException(printable(str(error))) from error
        finally:
            logger.removeHandler(handler)


@click.group(
    cls=_Commands,
    help="commands.clsi",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="clsi", cls=Option, help="help.version")
def cli() -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # By default the collector spends a fifth of a short run looking through freshly imported modules.
    gc.set_threshold(300_000)
    try:
        cli(prog_name="clsi")
    finally:
        gc.freeze()
