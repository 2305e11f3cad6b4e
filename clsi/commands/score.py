"""clsi score"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands import options
from clsi.commands.class_options import hand_back_option, pages_option, roster_option, rubric_option
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import option, subcommand
from clsi.feedback import WRITERS
from clsi.files.tables.columns import Columns
from clsi.messages import Message, report_language

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric
    from clsi.reader.reader import Reader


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
@option("--writers", type=click.Choice(WRITERS), help="hand_back.help_writers")
@roster_option
@pages_option
@rubric_option
@reader_options
@options.stock_option
@options.report_option
@hand_back_option
@options.output_options
@options.column_options
@options.encoding_option
@options.jobs_option
def command(
    inputs: tuple[Path, ...],
    model: Path,
    explain: bool,
    prompt: str | None,
    first_rater: str | None,
    share: float | None,
    writers: str | None,
    roster: Path | None,
    pages: int | None,
    rubric: "Rubric | None",
    reader: "Reader | None",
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
    from clsi.files.essays.set_aside import telling_set_aside
    from clsi.files.outputs.guard import check_class_outputs
    from clsi.files.rosters.reading import read_class
    from clsi.handwriting.transcriber import Transcriber
    from clsi.marking.scoring import scored
    from clsi.marking.script import Script
    from clsi.model.model import Model
    from clsi.report.scores import write_scores
    from clsi.wfst.files import open_lm

    check_class_outputs(format, output, report, inputs, columns, encoding, [model, stock, roster])
    fitted = Model.load(model)
    if rubric:
        from clsi.marking.rubrics.applying import graded, require_same_scale
        from clsi.marking.rubrics.trait_columns import with_traits

        require_same_scale(rubric, fitted.scales)
        columns = with_traits(columns, rubric)
    columns = replace(columns, scores=(first_rater,)) if first_rater else columns
    transcriber = Transcriber(
        lambda: fitted.analyser.decoder.wfst if fitted.analyser else open_lm(None), pages, jobs
    )
    roll = read_class(inputs, columns, encoding, roster, transcriber)
    if hand_back:
        from clsi.report.hand_back import check_hand_back

        roll = check_hand_back(hand_back, roll, inputs)
    mark_column, passages = next(iter(columns.scores), None), [read_text(stock)] if stock else []
    essays = roll.essays if fitted.method.for_answers else telling_set_aside(roll.essays)
    if reader:
        reader.prompt = prompt
        if not (fitted.reader_terms or (fitted.analyser and (report or hand_back))):
            click.echo(Message("reader.unused" if fitted.analyser else "reader.not_for_answers"), err=True)
    scripts: Iterable[Script] = scored(
        fitted,
        essays,
        prompt,
        explain or bool(report),
        jobs,
        mark_column,
        passages,
        rubric.full if rubric else None,
        reader,
    )
    referrals = None
    if first_rater:
        from clsi.marking.second_marking import refer, require_first_marks

        scripts = list(scripts)
        require_first_marks(scripts, first_rater)
        referrals = refer(fitted, scripts, share, prompt)
    if fitted.analyser and (report or hand_back or rubric):
        from clsi.marking.pipeline import checked
        from clsi.model.checking import checker_for

        scripts = checked(
            checker_for(fitted, jobs, writers, reader if report or hand_back else None), scripts
        )
    if rubric:
        scripts = graded(scripts, rubric, fitted.scales)
    if report or hand_back:
        from clsi.report.classroom import write_class_report
        from clsi.report.hand_back import write_hand_back
        from clsi.report.summary import reliability
        from clsi.report.wording import Wording

        scripts, lang = list(scripts), report_language()
        if report:
            full = rubric.full if rubric else fitted.full_mark
            reliable = reliability(fitted.scales, fitted.validation, Wording(lang))
            write_class_report(
                report, scripts, fitted.scales, lang, reliable, roll.notices, fitted.checksum, full
            )
        if hand_back:
            write_hand_back(
                hand_back, scripts, next(iter(fitted.scales.values())), lang, rubric.full if rubric else None
            )
    write_scores(scripts, fitted, explain, format, output, referrals)
