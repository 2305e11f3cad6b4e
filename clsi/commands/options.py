"""The options that several commands share."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from clsi.errors import ClsiError
from clsi.text.columns import Columns
from clsi.text.output import FORMATS, choose_format

Command = Callable[..., Any]

FILE = click.Path(dir_okay=False, path_type=Path)
INPUT = click.Path(allow_dash=True, path_type=Path)


def _check_encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError) as error:
        raise click.BadParameter(f"{name} is not an encoding. Try utf-8, utf-16, gb18030 or big5.") from error
    return name


def _split_grades(
    context: click.Context, option: click.Parameter, text: str | None
) -> tuple[str, ...] | None:
    if text is None:
        return None
    from clsi.text.marks import parse_grades

    try:
        return parse_grades(text)
    except ClsiError as error:
        raise click.BadParameter(str(error)) from error


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_check_encoding,
    help="Encoding of the input, such as gb18030 or big5.  [default: detected]",
)
grades_option = click.option(
    "--grades",
    metavar="WORST,...,BEST",
    callback=_split_grades,
    help="The grades in order, worst first. Not needed for A-E, 优良中差, 甲乙丙丁 and the like.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", default=_cores, help="Cores to use.  [default: all]"
)
seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", default=0, help="Random seed.  [default: 0]"
)
model_option = click.option(
    "-m", "--model", type=FILE, default="clsi.model", show_default=True, help="A model made by clsi fit."
)
lm_option = click.option(
    "--lm", type=FILE, help="Language model.  [default: ./clsi.lm if it exists, else the starter model]"
)


def column_options(command: Command) -> Command:
    """Gives `columns`."""

    @click.option("--id-column", metavar="NAME", help="Column of ids.  [default: id, 学号, ...]")
    @click.option(
        "--text-column", metavar="NAME", help="Column of essays or their files.  [default: text, 作文, ...]"
    )
    @click.option(
        "--score-column",
        metavar="NAME",
        multiple=True,
        help="Column of marks; repeatable.  [default: score, 分数, ...]",
    )
    @click.option("--prompt-column", metavar="NAME", help="Column of prompts.  [default: prompt, 题目, ...]")
    @functools.wraps(command)
    def with_columns(*arguments: Any, **options: Any) -> Any:
        named = (options.pop(f"{role}_column") for role in ("id", "text", "score", "prompt"))
        columns = Columns(*named)
        return command(*arguments, columns=columns, **options)

    return with_columns


def output_options(command: Command) -> Command:
    """Gives `format`, already chosen, and `output`, which is None for standard output."""

    @click.option(
        "--format",
        type=click.Choice(FORMATS),
        help="Form of the results.  [default: by the suffix of -o, or table]",
    )
    @click.option("-o", "--output", type=FILE, help="Write the results to this .csv, .xlsx or .json file.")
    @functools.wraps(command)
    def with_output(*arguments: Any, format: str | None, output: Path | None, **options: Any) -> Any:
        output = None if str(output) == "-" else output
        return command(*arguments, format=choose_format(format, output), output=output, **options)

    return with_output


def report_options(command: Command) -> Command:
    """Gives `report` and `lang`."""
    report = click.option(
        "--report", type=FILE, metavar="OUT.html", help="Also write a report, as one web page."
    )
    lang = click.option(
        "--lang",
        type=click.Choice(["zh", "en"]),
        default="zh",
        show_default=True,
        help="Language of the report.",
    )
    return report(lang(command))
