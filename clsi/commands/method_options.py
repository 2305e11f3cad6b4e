"""The options that set up a scorer. Each has the name of one of `Scorer`'s arguments."""

import click

from clsi.commands.options import FILE, Command
from clsi.scoring.settings import MOST_BEAM, PROTSI_LOSSES, Settings

_DEFAULT = Settings()

rule_option = click.option(
    "--rule",
    type=click.IntRange(1, 3),
    metavar="1|2|3",
    default=_DEFAULT.rule,
    help=f"Lay a backoff on the word before it (1), after it (2) or neither (3).  [default: {_DEFAULT.rule}]",
)
confusions_option = click.option("--confusions", type=FILE, help="Your own table of confusing characters.")
references_option = click.option(
    "--references", type=FILE, metavar="TABLE", help="Short answers: the model answers, as prompt and text."
)
_OPTIONS = (
    confusions_option,
    rule_option,
    click.option(
        "--dims",
        type=click.IntRange(1, 1000),
        metavar="N",
        default=_DEFAULT.dims,
        show_default=True,
        help="Dimensions of the space.",
    ),
    click.option(
        "--beam",
        type=click.IntRange(1, MOST_BEAM),
        metavar="N",
        default=_DEFAULT.beam,
        show_default=True,
        help="Hypotheses that the decoder keeps.",
    ),
    click.option("--encoder", metavar="NAME", help="Add a pretrained encoder, from a model hub or a folder."),
    click.option("--per-prompt", is_flag=True, help="Keep one scorer a prompt."),
    click.option(
        "--shots", type=click.IntRange(min=1), metavar="K", help="Use the marks of only K rows a score level."
    ),
    click.option(
        "--paraphraser", metavar="NAME", help="ProtSi: a sequence-to-sequence model for paraphrases."
    ),
    click.option(
        "--loss",
        "losses",
        type=click.Choice(PROTSI_LOSSES),
        multiple=True,
        default=PROTSI_LOSSES,
        help="ProtSi: a loss to keep; repeatable.  [default: all]",
    ),
    click.option(
        "--range",
        "limits",
        type=float,
        nargs=2,
        metavar="LOW HIGH",
        help="The scale's ends.  [default: inferred]",
    ),
    click.option(
        "--step",
        type=click.FloatRange(min=0, min_open=True),
        metavar="N",
        help="The scale's step.  [default: inferred]",
    ),
)


def method_options(command: Command) -> Command:
    """Gives every setting of `Scorer` but `method`, `lm`, `grades`, `seed` and `jobs`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
