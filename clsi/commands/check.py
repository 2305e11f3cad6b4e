"""clsi check"""

import math
from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.method_options import confusions_option, rule_option
from clsi.spelling import MIN_CONFIDENCE
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns


def _a_number(context: click.Context, option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("give a number from 0 to 1.")
    return value


@click.command("check")
@click.argument("inputs", metavar="INPUT...", type=options.INPUT, nargs=-1, required=True)
@options.lm_option
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    metavar="P",
    default=MIN_CONFIDENCE,
    callback=_a_number,
    show_default=True,
    help="Lower finds more wrong characters; higher raises fewer false alarms.",
)
@click.option("--protect", type=options.FILE, help="Words never to change, such as names: one a line.")
@confusions_option
@rule_option
@options.column_options
@options.encoding_option
@options.report_options
@options.output_options
@options.jobs_option
def command(
    inputs: tuple[Path, ...],
    lm: Path | None,
    min_confidence: float,
    protect: Path | None,
    confusions: Path | None,
    rule: int,
    columns: Columns,
    encoding: str | None,
    report: Path | None,
    lang: str,
    format: str,
    output: Path | None,
    jobs: int,
) -> None:
    """Find wrong characters and awkward passages.

    INPUT is an essay, a folder, a table, or - for standard input. No model is needed.

    \b
    Example:
      clsi check essay.txt
      clsi check class.csv --protect names.txt --report class.html
    """
    from clsi.spelling.checker import Checker
    from clsi.spelling.guards import read_protected
    from clsi.spelling.listing import check_essays, write_feedback
    from clsi.text.essays import input_files, read_essays
    from clsi.wfst.confusions import read_confusions
    from clsi.wfst.files import choose_lm, open_lm

    lm = choose_lm(lm)
    if output or report:
        check_outputs([output, report], [lm, protect, confusions, *input_files(inputs, columns, encoding)])
    words, table = read_protected(protect) if protect else [], read_confusions(confusions)
    checker = Checker(open_lm(lm), table, min_confidence, words, rule, jobs)
    checked = check_essays(checker, read_essays(inputs, columns, encoding))
    if report:
        from clsi.report.classroom import Entry, write_class_report

        checked = list(checked)
        entries = [Entry(essay.id, essay.text, feedback=feedback) for essay, feedback in checked]
        write_class_report(report, entries, {}, lang)
    write_feedback(checked, format, output)
