"""clsi compare"""

from pathlib import Path
from typing import Any

import click

from clsi.commands import options
from clsi.commands.method_options import method_options, spread_option
from clsi.commands.translation import option, subcommand
from clsi.files.tables.columns import Columns
from clsi.messages import Message
from clsi.model.methods import METHODS, USUAL_FOR_ANSWERS, USUAL_FOR_ESSAYS


def _check_picture(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.BadParameter(Message("usage.picture"))
    return path


@subcommand("compare")
@click.argument("table", type=options.INPUT)
@option("--method", "methods", type=click.Choice(METHODS), multiple=True, help="help.methods")
@option("--fold-column", metavar="NAME", help="help.fold_column")
@option("--folds", type=click.IntRange(2, 50), metavar="K", default=5, help="help.folds")
@option("--sweep", type=click.Choice(["rule", "dims", "lm"]), help="help.sweep")
@option("--lm", "lms", type=options.FILE, multiple=True, help="help.lms")
@option("--plot", type=options.FILE, callback=_check_picture, help="help.plot")
@options.bias_option
@method_options
@spread_option("human")  # QWK rewards spread, so every method gets the same
@options.references_option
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
    methods = methods or (USUAL_FOR_ANSWERS if references or settings["shots"] else USUAL_FOR_ESSAYS)
    for_answers = any(METHODS[method].for_answers for method in methods)
    if sweep and (sweep == "lm") != (len(set(lms)) > 1):
        raise click.UsageError(Message("usage.sweep"))
    if references and not for_answers:
        raise click.UsageError(Message("usage.references"))
    if len(columns.scores) > 1:
        raise click.UsageError(Message("usage.one_comparison"))

    from clsi.evaluation import trials
    from clsi.files.essays.reading import input_files
    from clsi.files.essays.training_sets import read_marked, read_references
    from clsi.files.outputs import kinds
    from clsi.files.outputs.guard import check_outputs
    from clsi.report.comparison import write_comparison

    inputs = [*input_files([table], columns, encoding), *lms, references, settings["confusions"]]
    check_outputs([(output, kinds.results(format)), (plot, kinds.PLOT)], inputs)
    marked = read_marked(
        table,
        columns,
        encoding,
        settings["grades"],
        keep_unmarked=for_answers,
        keep_strays=bool(settings["limits"]),
    )
    answers = read_references(references, encoding) if references else None
    comparison = trials.run(
        trials.variants_of(methods, sweep, lms, settings), marked, answers, fold_column, folds, bias
    )
    write_comparison(comparison, format, output)
    if plot:
        from clsi.report.plot import write_plot

        write_plot(plot, comparison)
