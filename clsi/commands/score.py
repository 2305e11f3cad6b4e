"""clsi score"""

import sys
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
@options.stock_option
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
    stock: Path | None,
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

    from clsi.files.documents import read_text
    from clsi.files.essays import read_essays
    from clsi.model.model import Model
    from clsi.model.stream import score_essays
    from clsi.report.scores import write_scores

    if output or report:
        from clsi.files.guard import check_class_outputs

        check_class_outputs(format, output, report, inputs, columns, encoding, [model, stock])
    fitted = Model.load(model)
    essays = read_essays(inputs, columns, encoding)
    mark_column, passages = next(iter(columns.scores), None), [read_text(stock)] if stock else []
    results = score_essays(fitted, essays, prompt, explain or bool(report), jobs, mark_column, passages)
    if report:
        from clsi.report.marked_class import report_class

        kept = list(results)
        report_class(report, kept, fitted, report_language(), jobs)
        results = iter(kept)
    write_scores(results, fitted, explain, format, output)
