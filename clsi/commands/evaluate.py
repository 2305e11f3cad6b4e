"""clsi evaluate"""

import math
from pathlib import Path

import click

from clsi.commands import options
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns

FAILED_AUDIT = 3


def _finite(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"{value} is not a number.")
    return value


def _check_range(
    context: click.Context, option: click.Parameter, ends: tuple[float, float] | None
) -> tuple[float, float] | None:
    if ends and not -math.inf < ends[0] < ends[1] < math.inf:
        raise click.BadParameter("give two numbers, the lower first.")
    return ends


bias_option = click.option(
    "--bias",
    type=click.FloatRange(min=0),
    metavar="B",
    callback=_finite,
    help="The largest gap that counts as agreement.  [default: 1, or a tenth of a range over 10]",
)


@click.command("evaluate")
@click.argument("table", type=options.INPUT, required=False)
@options.model_option
@click.option(
    "--metric",
    "metrics",
    type=click.Choice(["agreement", "fairness", "qwk", "spearman", "pearson"]),
    multiple=True,
    help="Show only this; repeatable.  [default: all]",
)
@bias_option
@click.option("--predicted-column", metavar="NAME", help="Audit this column's machine scores, with no model.")
@click.option("--group-column", "groups", metavar="NAME", multiple=True, help="Audit by group; repeatable.")
@click.option("--rater-column", "raters", metavar="NAME", multiple=True, help="A second rater; repeatable.")
@click.option(
    "--min-group",
    type=click.IntRange(min=1),
    metavar="N",
    default=30,
    help="Smaller groups are not judged.  [default: 30]",
)
@click.option("--strict", is_flag=True, help="Exit with 3 if the scores fail a threshold.")
@options.column_options
@options.grades_option
@click.option(
    "--range",
    "limits",
    type=float,
    nargs=2,
    metavar="LOW HIGH",
    callback=_check_range,
    help="The scale's ends.  [default: inferred]",
)
@click.option(
    "--step",
    type=click.FloatRange(min=0.001),
    metavar="N",
    callback=_finite,
    help="The scale's step.  [default: inferred]",
)
@options.encoding_option
@options.report_options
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
    min_group: int,
    strict: bool,
    columns: Columns,
    grades: tuple[str, ...] | None,
    limits: tuple[float, float] | None,
    step: float | None,
    encoding: str | None,
    report: Path | None,
    lang: str,
    format: str,
    output: Path | None,
    jobs: int,
    seed: int,
) -> None:
    """Audit machine scores for agreement and fairness.

    The model scores TABLE, and is compared with its marks. With no TABLE, the cross-validation that
    fit kept is audited.

    \b
    Example:
      clsi evaluate --metric fairness --group-column first_language
      clsi evaluate scores.csv --predicted-column machine --report audit.html
    """
    if predicted_column is not None and not table:
        raise click.UsageError("--predicted-column needs a TABLE.")
    if predicted_column is None and (grades or limits or step):
        raise click.UsageError(
            "--grades, --range and --step go with --predicted-column. A model has its scale."
        )
    if len(columns.scores) > 1:
        raise click.UsageError("an audit is of one --score-column at a time.")

    from clsi.evaluation import sources
    from clsi.evaluation.audit import audit
    from clsi.evaluation.output import write_audit
    from clsi.evaluation.verdict import FAILS
    from clsi.text.essays import input_files

    if output or report:
        check_outputs([output, report], [model, *input_files([table] if table else [], columns, encoding)])
    request = sources.Request(columns, groups, raters, encoding)
    if table and predicted_column is not None:
        scores = sources.from_column(table, request, predicted_column, grades, limits, step)
    elif table:
        scores = sources.from_model(table, request, model, jobs)
    else:
        scores = sources.from_validation(request, model)
    result = audit(scores, bias, min_group, seed)
    if report:
        from clsi.report.audit import write_audit_report

        write_audit_report(report, result, lang)
    write_audit(result, metrics, format, output)
    if strict and result.verdict == FAILS:
        raise click.exceptions.Exit(FAILED_AUDIT)
