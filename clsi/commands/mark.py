"""clsi mark"""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands import options
from clsi.commands.class_options import pages_option, rubric_option
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import asked_language, option, subcommand
from clsi.files.tables.columns import Columns
from clsi.messages import Message
from clsi.text.terminal import one_line

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric
    from clsi.reader.reader import Reader


@subcommand("mark")
@click.argument("inputs", metavar="[INPUT...]", type=options.INPUT, nargs=-1)
@option("--book", type=options.FILE, default="clsi.book", show_default=True, help="mark.help_book")
@option("--roster", type=options.FILE, metavar="TABLE", help="mark.help_roster")
@pages_option
@option("--class", "class_name", metavar="NAME", help="mark.help_class")
@options.range_option
@rubric_option
@option("--prompt", metavar="TEXT", default="", help="mark.help_prompt")
@options.writers_option
@option("--encoder", metavar="NAME", help="check.help_encoder")
@reader_options
@options.lm_option
@options.column_options
@options.encoding_option
@option("--port", type=click.IntRange(0, 65535), metavar="N", default=0, help="mark.help_port")
@option("--no-browser", is_flag=True, help="mark.help_no_browser")
def command(
    inputs: tuple[Path, ...],
    book: Path,
    roster: Path | None,
    pages: int | None,
    class_name: str | None,
    limits: tuple[float, float] | None,
    rubric: "Rubric | None",
    prompt: str,
    writers: str,
    encoder: str | None,
    reader: "Reader | None",
    lm: Path | None,
    columns: Columns,
    encoding: str | None,
    port: int,
    no_browser: bool,
) -> None:
    from clsi.web.marking.intake import particulars_today, with_rubric
    from clsi.web.marking.launch import serve_book
    from clsi.web.marking.named_files import read_named
    from clsi.web.marking.second_reader import ReaderChoice
    from clsi.wfst.files import choose_lm, open_lm

    def ready(address: str) -> None:
        click.echo(Message("mark.ready", book=one_line(str(book.resolve()))), err=True)
        click.echo(address)
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    if encoder is not None:
        from clsi.feedback.checker import require_encoder

        require_encoder(encoder)
    if lm := choose_lm(lm):
        open_lm(lm)
    delivered = read_named(inputs, roster, columns, encoding, lm, pages)
    particulars = with_rubric(particulars_today(prompt.strip(), limits, writers), rubric)
    name = one_line(class_name or "").strip() or None
    choice = ReaderChoice(reader.client.address, reader.client.named) if reader else None
    serve_book(
        book, delivered, particulars, name, lm, encoder, port, asked_language(sys.argv[1:]), ready, choice
    )
