"""clsi pick"""

from pathlib import Path

import click

from clsi.commands import options
from clsi.commands.translation import option, subcommand
from clsi.files.essays.reading import input_files, table_essays
from clsi.files.tables.columns import Columns, find_column
from clsi.files.tables.reading import read_table


@subcommand("pick")
@click.argument("table", type=options.INPUT)
@option("-n", "count", type=click.IntRange(min=1), metavar="N", default=20, help="help.pick_count")
@options.references_option
@option("--encoder", metavar="NAME", help="help.pick_encoder")
@options.lm_option
@options.column_options
@options.encoding_option
@options.seed_option
@options.output_options
def command(
    table: Path,
    count: int,
    references: Path | None,
    encoder: str | None,
    lm: Path | None,
    columns: Columns,
    encoding: str | None,
    seed: int,
    format: str,
    output: Path | None,
) -> None:
    from clsi.files.essays.training_sets import read_references
    from clsi.files.outputs import kinds
    from clsi.files.outputs.guard import check_outputs
    from clsi.model.picking import pick_by_prompt
    from clsi.report.picks import write_picks

    sheet = read_table(table, encoding)
    if output:
        inputs = [*input_files([table], columns, encoding), references, lm]
        check_outputs([(output, kinds.results(format))], inputs)
    score_column = find_column(sheet, "score", next(iter(columns.scores), None), required=False)
    model_answers = read_references(references, encoding) if references else {}
    picked = pick_by_prompt(
        table_essays(sheet, columns, encoding), count, score_column, model_answers, encoder, seed, lm
    )
    write_picks(picked, format, output)
