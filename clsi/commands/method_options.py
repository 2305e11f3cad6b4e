"""The options that set up a scorer. Each has the name of one of `Scorer`'s arguments."""

from collections.abc import Callable

import click

from clsi.commands import options
from clsi.commands.options import Command
from clsi.commands.translation import option
from clsi.scales.settings import MOST_BEAM, PROTSI_LOSSES, SPREADS, Settings

_OPTIONS = (
    options.writers_option,
    options.confusions_option,
    options.rule_option,
    option(
        "--dims",
        type=click.IntRange(1, 1000),
        metavar="N",
        default=Settings.dims,
        show_default=True,
        help="help.dims",
    ),
    option(
        "--beam",
        type=click.IntRange(1, MOST_BEAM),
        metavar="N",
        default=Settings.beam,
        show_default=True,
        help="help.beam",
    ),
    option("--encoder", metavar="NAME", help="help.encoder"),
    option("--per-prompt", is_flag=True, help="help.per_prompt"),
    option("--shots", type=click.IntRange(min=1), metavar="K", help="help.shots"),
    option("--paraphraser", metavar="NAME", help="help.paraphraser"),
    option(
        "--loss",
        "losses",
        type=click.Choice(PROTSI_LOSSES),
        multiple=True,
        default=PROTSI_LOSSES,
        help="help.loss",
    ),
    options.range_option,
    options.step_option,
    options.stock_option,
)


def method_options(command: Command) -> Command:
    """Gives every setting of `Scorer` but `method`, `lm`, `spread`, `grades`, `seed` and `jobs`."""
    for add in reversed(_OPTIONS):
        command = add(command)
    return command


def spread_option(default: str) -> Callable[[Command], Command]:
    return option(
        "--spread", type=click.Choice(SPREADS), default=default, show_default=True, help="help.spread"
    )
