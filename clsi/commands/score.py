"""clsi score"""

import sys
from dataclasses import replace
from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.class_options import hand_back_option, roster_option
from clsi.commands.translation import option, subcommand
from clsi.files.tables.columns import Columns
from clsi.messages import Message
from clsi.processes import forking


@subcommand("score")
@click.argument("inputs", type=options.INPUT, nargs=-1)
@options.model_option
@option("--explain", is_flag=True, help="help.explain")
@option("--prompt", metavar="TEXT", help="help.prompt")
@option("--first-rater", metavar="NAME", help="second_marking.help_first_rater")
@option(
    "--refer",
    "share",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    callback=options.finite,
    help="second_marking.help_refer",
)
@roster_option
@options.stock_option
@options.report_option
@hand_back_option
@options.output_options
@options.column_options
@options.encoding_option
@options.jobs_option
@forking()
def command(
    inputs: tuple[Path, ...],
    model: Path,
    explain: bool,
    prompt: str | None,
    first_rater: str | None,
    share: float | None,
    roster: Path | None,
    stock: Path | None,
    report: Path | None,
    hand_back: Path | None,
    format: str,
    output: Path | None,
    columns: Columns,
    encoding: str | None,
    jobs: int,
) -> None:
    if not inputs and sys.stdin.isatty():
        raise click.UsageError(Message("usage.no_input"))
    if share is not None and not first_rater:
        raise click.UsageError(Message("second_marking.needs_first_rater"))
    inputs = inputs or (Path("-"),)

    from clsi.files.documents.reading import read_text
    from clsi.files.rosters.reading import read_class
    from clsi.model.model import Model
    from clsi.model.stream import score_essays
    from clsi.report.scores import write_scores

    if output or report:
        from clsi.files.outputs.guard import check_class_outputs

        check_class_outputs(format, output, report, inputs, columns, encoding, [model, stock, roster])
    fitted = Model.load(model)
    columns = replace(columns, scores=(first_rater,)) if first_rater else columns
    roll = read_class(inputs, columns, encoding, roster)
    if hand_back:
        from clsi.report.hand_back import check_hand_back

        roll = check_hand_back(hand_back, roll, inputs)
    mark_column, passages = next(iter(columns.scores), None), [read_text(stock)] if stock else []
    results = score_essays(fitted, roll.essays, prompt, explain or bool(report), jobs, mark_column, passages)
    referrals = None
    if first_rater:
        from clsi.model.referrals import refer, require_first_marks

        kept = list(results)
        require_first_marks(kept, first_rater)
        results, referrals = iter(kept), refer(fitted, kept, share, prompt)
    if report or hand_back:
        from clsi.report.marked_class import report_scored

        results = report_scored(results, fitted, report, hand_back, roll.notices, jobs)
    write_scores(results, fitted, explain, format, output, referrals)
