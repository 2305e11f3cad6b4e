"""clsi fit"""

from pathlib import Path
from typing import Any

import click

from clsi.commands import options
from clsi.commands.method_options import method_options, references_option
from clsi.scoring.settings import ANSWER_METHODS, METHODS
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns
from clsi.text.terminal import printable


@click.command("fit")
@click.argument("table", type=options.INPUT)
@click.option(
    "-o", "--output", type=options.FILE, default="clsi.model", show_default=True, help="The model file."
)
@click.option("--method", type=click.Choice(METHODS), default=METHODS[0], show_default=True)
@options.lm_option
@method_options
@references_option
@options.column_options
@options.grades_option
@options.encoding_option
@options.jobs_option
@options.seed_option
def command(
    table: Path,
    output: Path,
    lm: Path | None,
    references: Path | None,
    columns: Columns,
    encoding: str | None,
    **settings: Any,
) -> None:
    """Learn to score from a table of marked essays.

    \b
    Example:
      clsi fit essays.csv
      clsi fit essays.xlsx --score-column 总分 --score-column 内容 -o year7.model
      clsi fit answers.csv --method short-answer --references references.csv
    """
    from clsi.evaluation.groups import audit_columns
    from clsi.evaluation.summary import fit_summary
    from clsi.model.scorer import Scorer
    from clsi.model.tables import fit_table
    from clsi.text.essays import input_files
    from clsi.text.marked import read_marked
    from clsi.wfst.files import choose_lm

    for_answers = settings["method"] in ANSWER_METHODS
    lm = None if for_answers else choose_lm(lm)
    check_outputs(
        [output], [*input_files([table], columns, encoding), lm, references, settings["confusions"]]
    )
    marked = read_marked(table, columns, encoding, settings["grades"], keep_unmarked=for_answers)
    scorer = Scorer(lm=lm, **settings)
    fit_table(scorer, marked, references, encoding)
    model = scorer.model_
    essays = [marked.essays[row] for row in model.validation.rows]
    model.validation.columns = audit_columns(essays, [*marked.used_columns, *marked.scores])
    scorer.save(output)
    scales = [f"Scale of {name}: {scale}" for name, scale in model.scales.items()]
    lines = [
        f"Fitted {scorer.method} on {len(essays):,} texts.",
        *scales,
        *fit_summary(model.scales, model.validation, model.settings),
    ]
    click.echo(printable("\n".join([*lines, f"Saved {output}."])))
