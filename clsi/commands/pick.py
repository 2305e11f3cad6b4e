"""clsi pick"""

from pathlib import Path

import click

from clsi.commands.method_options import references_option
from clsi.commands.options import INPUT, column_options, encoding_option, output_options, seed_option
from clsi.storage.atomic import check_outputs
from clsi.text.columns import Columns, find_column
from clsi.text.essays import input_files, table_essays
from clsi.text.output import with_cells, write_records
from clsi.text.tables import read_table


@click.command("pick")
@click.argument("table", type=INPUT)
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=1),
    metavar="N",
    default=20,
    help="Answers to pick for each prompt.  [default: 20]",
)
@references_option
@click.option("--encoder", metavar="NAME", help="Compare meanings too, with this pretrained encoder.")
@column_options
@encoding_option
@seed_option
@output_options
def command(
    table: Path,
    count: int,
    references: Path | None,
    encoder: str | None,
    columns: Columns,
    encoding: str | None,
    seed: int,
    format: str,
    output: Path | None,
) -> None:
    """Choose the short answers most worth marking first.

    Answers that have a score already are passed over, and so is what they already teach. Mark the chosen
    ones in TABLE, leave the other scores blank, and run clsi fit TABLE --method short-answer.

    \b
    Example:
      clsi pick answers.csv -n 20
    """
    from clsi.answers.picking import pick_by_prompt
    from clsi.text.marked import read_references

    check_outputs([output], [*input_files([table], columns, encoding), references])
    sheet = read_table(table, encoding)
    score_column = find_column(sheet, "score", next(iter(columns.scores), None), required=False)
    model_answers = read_references(references, encoding) if references else {}
    picked = pick_by_prompt(
        table_essays(sheet, columns, encoding), count, score_column, model_answers, encoder, seed
    )
    if format in ("csv", "xlsx"):
        records = [with_cells(essay.cells, {"id": essay.id, "rank": rank}) for rank, essay in picked]
    else:
        records = [
            {"id": essay.id, "prompt": essay.prompt, "rank": rank, "text": essay.text}
            for rank, essay in picked
        ]
    write_records(records, format, output)
