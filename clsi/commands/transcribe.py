"""clsi transcribe"""

from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.class_options import pages_option, roster_option
from clsi.commands.translation import subcommand
from clsi.errors import ClsiError
from clsi.files.tables.columns import Columns
from clsi.messages import Message


@subcommand("transcribe")
@click.argument("inputs", metavar="INPUT...", type=options.INPUT, nargs=-1, required=True)
@roster_option
@pages_option
@options.lm_option
@options.column_options
@options.encoding_option
@options.output_options
@options.jobs_option
def command(
    inputs: tuple[Path, ...],
    roster: Path | None,
    pages: int | None,
    lm: Path | None,
    columns: Columns,
    encoding: str | None,
    format: str,
    output: Path | None,
    jobs: int,
) -> None:
    from clsi.files.outputs.guard import check_class_outputs
    from clsi.files.rosters.reading import read_class
    from clsi.handwriting.transcriber import Transcriber
    from clsi.report.transcriptions import write_transcriptions
    from clsi.wfst.files import choose_lm, open_lm

    lm = choose_lm(lm)
    check_class_outputs(format, output, None, inputs, columns, encoding, [lm, roster])
    essays = list(
        read_class(inputs, columns, encoding, roster, Transcriber(lambda: open_lm(lm), pages, jobs)).essays
    )
    if len(essays) == 1 and essays[0].problem:
        raise ClsiError(Message("common.sentence", text=essays[0].problem))
    write_transcriptions(essays, format, output)
