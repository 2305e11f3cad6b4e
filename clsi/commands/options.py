"""The options that several commands share."""

import functools
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from clsi.commands.translation import option
from clsi.errors import ClsiError
from clsi.files.outputs.receipts import forcing
from clsi.files.outputs.records import FORMATS, choose_format
from clsi.files.tables.columns import Columns
from clsi.messages import Message
from clsi.scales.settings import WRITERS, Settings
from clsi.threads import core_count

Command = Callable[..., Any]

FILE = click.Path(dir_okay=False, path_type=Path)
INPUT = click.Path(allow_dash=True, path_type=Path)


def _check_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError) as error:
        raise click.BadParameter(Message("usage.encoding", name=name)) from error
    return name


def _split_grades(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> tuple[str, ...] | None:
    if text is None:
        return None
    from clsi.files.tables.mark_cells import parse_grades

    try:
        return parse_grades(text)
    except ClsiError as error:
        raise click.BadParameter(str(error)) from error


def _limit_cores(context: click.Context, parameter: click.Parameter, jobs: int | None) -> int:
    if jobs:  # torch reads these when it is imported, which is later
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(min(jobs, core_count()))
    return core_count(jobs)


def finite(context: click.Context, parameter: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(Message("usage.not_a_number", value=value))
    return value


def _check_range(
    context: click.Context, parameter: click.Parameter, ends: tuple[float, float] | None
) -> tuple[float, float] | None:
    if ends and not -math.inf < ends[0] < ends[1] < math.inf:
        raise click.BadParameter(Message("usage.range"))
    return ends


def _force(context: click.Context, parameter: click.Parameter, force: bool) -> None:
    context.with_resource(forcing(force))


force_option = option("--force", is_flag=True, expose_value=False, callback=_force, help="output.help_force")
range_option = option(
    "--range", "limits", type=float, nargs=2, metavar="LOW HIGH", callback=_check_range, help="help.range"
)
step_option = option(
    "--step", type=click.FloatRange(min=0, min_open=True), metavar="N", callback=finite, help="help.step"
)
bias_option = option("--bias", type=click.FloatRange(min=0), metavar="B", callback=finite, help="help.bias")
report_option = option("--report", type=FILE, metavar="OUT.html", help="help.report")
rule_option = option(
    "--rule", type=click.IntRange(1, 3), metavar="1|2|3", default=Settings.rule, help="help.rule"
)
confusions_option = option("--confusions", type=FILE, help="help.confusions")
references_option = option("--references", type=FILE, metavar="TABLE", help="help.references")
stock_option = option("--stock", type=FILE, help="help.stock")
encoding_option = option("--encoding", metavar="NAME", callback=_check_encoding, help="help.encoding")
grades_option = option("--grades", metavar="WORST,...,BEST", callback=_split_grades, help="help.grades")
jobs_option = option(
    "--jobs", type=click.IntRange(min=1), metavar="N", callback=_limit_cores, help="help.jobs"
)
seed_option = option("--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", default=0, help="help.seed")
model_option = option("-m", "--model", type=FILE, default="clsi.model", show_default=True, help="help.model")
lm_option = option("--lm", type=FILE, help="help.lm")
writers_option = option(
    "--writers", type=click.Choice(WRITERS), default=WRITERS[0], show_default=True, help="check.help_writers"
)


def column_options(command: Command) -> Command:
    """Gives `columns`."""

    @option("--id-column", metavar="NAME", help="help.id_column")
    @option("--text-column", metavar="NAME", help="help.text_column")
    @option("--score-column", metavar="NAME", multiple=True, help="help.score_column")
    @option("--prompt-column", metavar="NAME", help="help.prompt_column")
    @functools.wraps(command)
    def with_columns(*arguments: Any, **options: Any) -> Any:
        named = [options.pop(f"{role}_column") for role in ("id", "text", "score", "prompt")]
        return command(*arguments, columns=Columns(*named), **options)

    return with_columns


def output_options(command: Command) -> Command:
    """Gives `format`, already chosen, and `output`, which is None for standard output."""

    @option("--format", type=click.Choice(FORMATS), help="help.format")
    @option("-o", "--output", type=FILE, help="help.output")
    @force_option
    @functools.wraps(command)
    def with_output(*arguments: Any, format: str | None, output: Path | None, **options: Any) -> Any:
        output = None if str(output) == "-" else output
        return command(*arguments, format=choose_format(format, output), output=output, **options)

    return with_output
