"""clsi evaluate"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands import options
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import option, subcommand
from clsi.files.tables.columns import Columns
from clsi.messages import Message, report_language

if TYPE_CHECKING:
    from clsi.reader.reader import Reader

FAILED_AUDIT = 3


@subcommand("evaluate")
@click.argument("table", type=options.INPUT, required=False)
@options.model_option
@option(
    "--metric",
    "metrics",
    type=click.Choice(["agreement", "fairness", "qwk", "spearman", "pearson"]),
    multiple=True,
    help="help.metric",
)
@options.bias_option
@option("--predicted-column", metavar="NAME", help="help.predicted_column")
@option("--group-column", "groups", metavar="NAME", multiple=True, help="help.group_column")
@option("--rater-column", "raters", metavar="NAME", multiple=True, help="help.rater_column")
@option("--rater-id-column", metavar="NAME", help="raters.help_rater_id_column")
@option("--time-column", metavar="NAME", help="raters.help_time_column")
@option("--min-group", type=click.IntRange(min=1), metavar="N", default=30, help="help.min_group")
@option("--strict", is_flag=True, help="help.strict")
@reader_options
@options.column_options
@options.grades_option
@options.range_option
@options.step_option
@options.encoding_option
@options.report_option
@options.output_options
@options.jobs_option
@options.seed_option
def command(
    table: Path | None,
    model: Path,
    metrics: tuple[str, ...],
    bias: float | None,
    predicted_column: str | None,
    groups: tuple[str, ...],
    raters: tuple[str, ...],
    rater_id_column: str | None,
    time_column: str | None,
    min_group: int,
    strict: bool,
    reader: "Reader | None",
    columns: Columns,
    grades: tuple[str, ...] | None,
    limits: tuple[float, float] | None,
    step: float | None,
    encoding: str | None,
    report: Path | None,
    format: str,
    output: Path | None,
    jobs: int,
    seed: int,
) -> None:
    if predicted_column is not None and not table:
        raise click.UsageError(Message("usage.no_table"))
    if predicted_column is None and (grades or limits or step):
        raise click.UsageError(Message("usage.model_has_scale"))
    if reader and (not table or predicted_column is not None):
        raise click.UsageError(Message("reader.not_needed"))
    if len(columns.scores) > 1:
        raise click.UsageError(Message("usage.one_audit"))

    from clsi.evaluation import sources
    from clsi.evaluation.audit import audit
    from clsi.evaluation.sheet import Roles
    from clsi.evaluation.verdict import FAILS
    from clsi.files.essays.reading import input_files
    from clsi.files.outputs import kinds
    from clsi.files.outputs.guard import check_outputs
    from clsi.report.audit_output import write_audit

    if output or report:
        inputs = [model, *input_files([table] if table else [], columns, encoding)]
        check_outputs([(output, kinds.results(format)), (report, kinds.PAGE)], inputs)
    request = sources.Request(columns, Roles(groups, raters, rater_id_column, time_column), encoding)
    if table and predicted_column is not None:
        scores = sources.from_column(table, request, predicted_column, grades, limits, step)
    elif table:
        from clsi.marking.ratings import rated_assessments

        rate = partial(rated_assessments, reader) if reader else None
        scores = sources.from_model(table, request, model, jobs, rate)
    else:
        scores = sources.from_validation(request, model)
    result = audit(scores, bias, min_group, seed)
    if report:
        from clsi.report.audit import write_audit_report

        write_audit_report(report, result, report_language())
    write_audit(result, metrics, format, output)
    if strict and result.verdict == FAILS:
        raise click.exceptions.Exit(FAILED_AUDIT)
