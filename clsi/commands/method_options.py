"""The options that set up a scorer. Each has the name of one of `Scorer`'s arguments."""

from collections.abc import Callable

import click

from clsi.commands.options import (
    Command,
    confusions_option,
    range_option,
    rule_option,
    step_option,
    stock_option,
)
from clsi.commands.translation import option
from clsi.scales.settings import MOST_BEAM, PROTSI_LOSSES, SPREADS, WRITERS, Settings

_DEFAULT = Settings()

_OPTIONS = (
    option(
        "--writers",
        type=click.Choice(WRITERS),
        default=_DEFAULT.writers,
        show_default=True,
        help="check.help_writers",
    ),
    confusions_option,
    rule_option,
    option(
        "--dims",
        type=click.IntRange(1, 1000),
        metavar="N",
        default=_DEFAULT.dims,
        show_default=True,
        help="help.dims",
    ),
    option(
        "--beam",
        type=click.IntRange(1, MOST_BEAM),
        metavar="N",
        default=_DEFAULT.beam,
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
    range_option,
    step_option,
    stock_option,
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
