"""clsi compare"""

from pathlib import Path
from typing import Any

import click

from clsi.commands import options
from clsi.commands.evaluate import bias_option
from clsi.commands.method_options import method_options, references_option
from clsi.scoring.settings import ANSWER_METHODS, METHODS
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns

USUAL_METHODS = ("combined", "genuine", "modified", "lsi", "length", "majority")


def _check_picture(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("end the name in .png, .svg or .pdf.")
    return path


@click.command("compare")
@click.argument("table", type=options.INPUT)
@click.option(
    "--method",
    "methods",
    type=click.Choice(METHODS),
    multiple=True,
    help=f"Repeatable.  [default: {', '.join(USUAL_METHODS)}]",
)
@click.option("--fold-column", metavar="NAME", help="Column that gives each row's fold.")
@click.option(
    "--folds",
    type=click.IntRange(2, 50),
    metavar="K",
    default=5,
    help="Stratified folds, where there is no such column.  [default: 5]",
)
@click.option(
    "--sweep",
    type=click.Choice(["rule", "dims", "lm"]),
    help="Try rules 1 to 3, dimensions 25 to 200, or each --lm.",
)
@click.option(
    "--lm", "lms", type=options.FILE, multiple=True, help="Language model; repeat it to compare several."
)
@click.option(
    "--plot", type=options.FILE, callback=_check_picture, help="Draw the criteria in a .png, .svg or .pdf."
)
@bias_option
@method_options
@references_option
@options.column_options
@options.grades_option
@options.encoding_option
@options.output_options
@options.jobs_option
@options.seed_option
def command(
    table: Path,
    methods: tuple[str, ...],
    fold_column: str | None,
    folds: int,
    sweep: str | None,
    lms: tuple[Path, ...],
    plot: Path | None,
    bias: float | None,
    references: Path | None,
    columns: Columns,
    encoding: str | None,
    format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Cross-validate several methods on the same folds.

    \b
    Example:
      clsi compare essays.csv --method combined --method lsi
      clsi compare essays.csv --method genuine --method lsi --sweep dims --plot dims.png
    """
    methods = methods or (ANSWER_METHODS[:1] if references or settings["shots"] else USUAL_METHODS)
    for_answers = not set(methods).isdisjoint(ANSWER_METHODS)
    if sweep and (sweep == "lm") != (len(set(lms)) > 1):
        raise click.UsageError(
            "give --lm twice or more to sweep the language model, and then sweep nothing else."
        )
    if references and not for_answers:
        raise click.UsageError("--references is for --method short-answer or --method protsi.")
    if len(columns.scores) > 1:
        raise click.UsageError("methods are compared on one --score-column at a time.")

    from clsi.evaluation import trials
    from clsi.evaluation.compare import write_comparison
    from clsi.text.essays import input_files
    from clsi.text.marked import read_marked, read_references

    inputs = [*input_files([table], columns, encoding), *lms, references, settings["confusions"]]
    check_outputs([output, plot], inputs)
    marked = read_marked(table, columns, encoding, settings["grades"], keep_unmarked=for_answers)
    answers = read_references(references, encoding) if references else None
    comparison = trials.run(
        trials.scorers(methods, sweep, lms, settings), marked, answers, fold_column, folds, bias
    )
    write_comparison(comparison, format, output)
    if plot:
        from clsi.report.plot import write_plot

        write_plot(plot, comparison)
