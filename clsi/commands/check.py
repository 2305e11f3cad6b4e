"""clsi check"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from clsi.commands import options
from clsi.commands.class_options import hand_back_option, pages_option, roster_option, rubric_option
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import option, subcommand
from clsi.feedback import MIN_CONFIDENCE
from clsi.files.tables.columns import Columns
from clsi.messages import Message, report_language

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric
    from clsi.reader.reader import Reader


@subcommand("check")
@click.argument("inputs", metavar="INPUT...", type=options.INPUT, nargs=-1, required=True)
@options.writers_option
@option("--encoder", metavar="NAME", help="check.help_encoder")
@options.lm_option
@option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    metavar="P",
    default=MIN_CONFIDENCE,
    callback=options.finite,
    show_default=True,
    help="check.help_min_confidence",
)
@option("--protect", type=options.FILE, help="help.protect")
@options.confusions_option
@options.rule_option
@options.column_options
@options.encoding_option
@roster_option
@pages_option
@rubric_option
@reader_options
@options.report_option
@hand_back_option
@options.output_options
@options.jobs_option
def command(
    inputs: tuple[Path, ...],
    writers: str,
    encoder: str | None,
    lm: Path | None,
    min_confidence: float,
    protect: Path | None,
    confusions: Path | None,
    rule: int,
    columns: Columns,
    encoding: str | None,
    roster: Path | None,
    pages: int | None,
    rubric: "Rubric | None",
    reader: "Reader | None",
    report: Path | None,
    hand_back: Path | None,
    format: str,
    output: Path | None,
    jobs: int,
) -> None:
    from clsi.feedback.checker import Checker
    from clsi.feedback.spelling.guards import read_protected
    from clsi.files.essays.set_aside import telling_set_aside
    from clsi.files.outputs.guard import check_class_outputs
    from clsi.files.rosters.reading import read_class
    from clsi.handwriting.transcriber import Transcriber
    from clsi.marking import pipeline
    from clsi.marking.script import Script
    from clsi.progress import progress
    from clsi.report.feedback import write_feedback
    from clsi.wfst.confusions import read_confusions
    from clsi.wfst.files import choose_lm, open_lm

    lm = choose_lm(lm)
    check_class_outputs(format, output, report, inputs, columns, encoding, [lm, protect, confusions, roster])
    if rubric:
        from clsi.marking.rubrics.trait_columns import with_traits

        columns = with_traits(columns, rubric)
    roll = read_class(inputs, columns, encoding, roster, Transcriber(lambda: open_lm(lm), pages, jobs))
    if hand_back:
        from clsi.report.hand_back import check_hand_back

        roll = check_hand_back(hand_back, roll, inputs)
    words = read_protected(protect) if protect else []
    table = read_confusions(confusions) if confusions else None
    checker = Checker(open_lm(lm), table, min_confidence, words, rule, jobs, writers, encoder, reader)
    scripts: Iterable[Script] = map(Script, telling_set_aside(roll.essays))
    if report or hand_back:
        scripts = pipeline.flagged(checker.wfst, list(scripts))
    scripts = pipeline.checked(checker, progress(scripts, Message("check.checking")))
    scale = None
    if hand_back:
        from clsi.marking.own_marks import with_own_marks

        scripts, scale = with_own_marks(
            list(scripts), next(iter(columns.scores), None), rubric.full if rubric else None
        )
    if rubric:
        from clsi.marking.rubrics.applying import graded

        scripts = graded(scripts, rubric, {"": scale} if scale else {})
    if report or hand_back:
        from clsi.report.classroom import write_class_report
        from clsi.report.hand_back import write_hand_back

        scripts = list(scripts)
        if report:
            write_class_report(report, scripts, {}, report_language(), notices=roll.notices)
        if hand_back:
            write_hand_back(hand_back, scripts, scale, report_language(), rubric.full if rubric else None)
    write_feedback(scripts, format, output)
