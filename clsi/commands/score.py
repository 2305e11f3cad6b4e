"""clsi score"""

import sys
from itertools import chain
from pathlib import Path

import click

from clsi.commands import options
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns


@click.command("score")
@click.argument("inputs", type=options.INPUT, nargs=-1)
@options.model_option
@click.option("--explain", is_flag=True, help="Say what raised and lowered each score.")
@click.option("--prompt", metavar="TEXT", help="The prompt of the essays that do not name their own.")
@options.report_options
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
    lang: str,
    format: str,
    output: Path | None,
    columns: Columns,
    encoding: str | None,
    jobs: int,
) -> None:
    """Score essays in files, folders and tables, or on standard input.

    \b
    Example:
      clsi score essay.txt --explain
      clsi score class.xlsx -o scores.xlsx --report class.html
    """
    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file, a folder or a table of essays.")
    inputs = inputs or (Path("-"),)

    from clsi.model.model import Model
    from clsi.report import scores
    from clsi.text.essays import input_files, read_essays
    from clsi.text.output import write_records

    if output or report:
        check_outputs([output, report], [model, *input_files(inputs, columns, encoding)])
    fitted = Model.load(model)
    essays = read_essays(inputs, columns, encoding)
    results = scores.score_essays(fitted, essays, prompt, explain or bool(report), jobs)
    if report:
        from clsi.report.marked_class import report_class

        kept = list(results)
        report_class(report, kept, fitted, lang, jobs)
        results = iter(kept)
    if format == "table":
        records = chain.from_iterable(scores.as_lines(*result, fitted.scales, explain) for result in results)
        write_records(records, format, output)
    else:
        shape = scores.as_json if format == "json" else scores.as_row
        write_records((shape(*result, fitted.scales, explain) for result in results), format, output)
