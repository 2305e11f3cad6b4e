"""clsi fit"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clsi.commands import options
from clsi.commands.class_options import pages_option, roster_option, rubric_option
from clsi.commands.method_options import method_options, spread_option
from clsi.commands.reader_options import reader_options
from clsi.commands.translation import option, subcommand
from clsi.files.tables.columns import Columns
from clsi.model.methods import METHODS
from clsi.scales.settings import Settings
from clsi.text.terminal import printable

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric
    from clsi.reader.reader import Reader


@subcommand("fit")
@click.argument("tables", metavar="TABLE...", type=options.INPUT, nargs=-1, required=True)
@option(
    "-o", "--output", type=options.FILE, default="clsi.model", show_default=True, help="help.model_output"
)
@option(
    "--method", type=click.Choice(METHODS), default=Settings.method, show_default=True, help="help.method"
)
@options.force_option
@options.lm_option
@method_options
@spread_option(Settings.spread)
@options.references_option
@options.column_options
@option("--rater-column", "raters", metavar="NAME", multiple=True, help="second_marking.help_rater_column")
@option("--group-column", "groups", metavar="NAME", multiple=True, help="fit.help_group_column")
@roster_option
@pages_option
@rubric_option
@reader_options
@options.grades_option
@options.encoding_option
@options.jobs_option
@options.seed_option
def command(
    tables: tuple[Path, ...],
    output: Path,
    lm: Path | None,
    references: Path | None,
    columns: Columns,
    raters: tuple[str, ...],
    groups: tuple[str, ...],
    roster: Path | None,
    pages: int | None,
    rubric: "Rubric | None",
    reader: "Reader | None",
    encoding: str | None,
    **settings: Any,
) -> None:
    from clsi.files.essays.reading import input_files
    from clsi.files.essays.set_aside import telling_set_aside
    from clsi.files.essays.training_sets import joined, read_marked, read_references
    from clsi.files.outputs import kinds
    from clsi.files.outputs.guard import check_outputs
    from clsi.files.rosters.mark_sheets import marked_tables
    from clsi.handwriting.transcriber import Transcriber
    from clsi.model.fitting import fit_table
    from clsi.report.summary import fit_summary
    from clsi.report.wording import Wording
    from clsi.wfst.files import choose_lm, open_lm

    method = METHODS[settings["method"]]
    lm = choose_lm(lm) if "lm" in method.options else lm
    inputs = [
        *input_files(tables, columns, encoding),
        lm,
        references,
        roster,
        settings["confusions"],
        settings["stock"],
    ]
    check_outputs([(output, kinds.MODEL)], inputs)
    grades = settings["grades"]
    transcriber = Transcriber(lambda: open_lm(lm), pages, settings["jobs"])
    if rubric:
        from clsi.marking.rubrics.trait_columns import score_columns, under_rubric, with_traits

        columns = with_traits(columns, rubric)
    sheets = marked_tables(tables, roster, columns, encoding, raters, transcriber)
    read = []
    for table, own in (
        score_columns(sheets, rubric, columns) if rubric else [(one, columns) for one in sheets]
    ):
        read.append(
            read_marked(
                table,
                own,
                encoding,
                grades,
                method.for_answers,
                raters,
                bool(settings["limits"] or rubric),
                transcriber,
            )
        )
    marked = under_rubric(joined(read, grades), rubric) if rubric else joined(read, grades)
    if not method.for_answers:
        marked = marked._replace(essays=list(telling_set_aside(marked.essays)))
    model = fit_table(
        settings | {"lm": lm}, marked, read_references(references, encoding) if references else None, groups
    )
    if reader:
        from clsi.marking.ratings import learn_ratings

        click.echo(learn_ratings(reader, model, marked.essays, reader.criteria))
    model.save(output)
    say, count = Wording(), len(model.validation.rows)
    lines = [
        say("summary.fitted", method=model.settings.method, count=count),
        *(say("summary.scale", column=name, scale=scale.describe()) for name, scale in model.scales.items()),
        *fit_summary(model.scales, model.validation, say),
        say("summary.saved", path=output, checksum=model.checksum),
    ]
    click.echo(printable("\n".join(lines)))
