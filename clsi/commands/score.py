"""clsi score"""

import sys
from itertools import chain
from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.translation import option, subcommand
from clsi.files.columns import Columns
from clsi.messages import Message, report_language


@subcommand("score")
@click.argument("inputs", type=options.INPUT, nargs=-1)
@options.model_option
@option("--explain", is_flag=True, help="help.explain")
@option("--prompt", metavar="TEXT", help="help.prompt")
@options.report_option
@options.output_options
@options.column_options
@options.encoding_option
@options.jobs_option
def command(
    inputs: tuple[Path, ...],
    model: Path,
    explain: bool,
    prompt: str | None,
    report: Path | None,
    format: str,
    output: Path | None,
    columns: Columns,
    encoding: str | None,
    jobs: int,
) -> None:
    if not inputs and sys.stdin.isatty():
        raise click.UsageError(Message("usage.no_input"))
    inputs = inputs or (Path("-"),)

    from clsi.files.essays import read_essays
    from clsi.files.output import write_records
    from clsi.model.model import Model
    from clsi.model.stream import score_essays
    from clsi.report import scores

    if output or report:
        from clsi.files.guard import check_class_outputs

        check_class_outputs(format, output, report, inputs, columns, encoding, [model])
    fitted = Model.load(model)
    essays = read_essays(inputs, columns, encoding)
    results = score_essays(fitted, essays, prompt, explain or bool(report), jobs)
    if report:
        from clsi.report.marked_class import report_class

        kept = list(results)
        report_class(report, kept, fitted, report_language(), jobs)
        results = iter(kept)
    if format == "table":
        records = chain.from_iterable(scores.as_lines(*result, fitted.scales, explain) for result in results)
        write_records(records, format, output)
    else:
        shape = scores.as_json if format == "json" else scores.as_row
        write_records((shape(*result, fitted.scales, explain) for result in results), format, output)
