"""Writes docs/commands.md from the commands themselves: python docs/reference.py"""

from collections import Counter
from pathlib import Path

import click

from clsi.commands import cli
from clsi.messages import speaking

PAGE = Path(__file__).with_name("commands.md")
_SHARED = 2  # commands that have an option, for it to be described only once
_OPENING = """# Commands

<!-- Made by docs/reference.py. Change the commands' help, and run that. -->

`clsi COMMAND --help` says the same, with examples, and `--lang zh` gives it in Chinese.
For completion in bash, put `eval "$(_CLSI_COMPLETE=bash_source clsi)"` in `~/.bashrc`.
"""


def reference() -> str:
    with speaking("en"):
        root = click.Context(cli, info_name="clsi")
        commands = [cli.get_command(root, name) for name in cli.list_commands(root)]
        contexts = [click.Context(command, root, command.name) for command in commands]
        options = {context: _options(context) for context in contexts}
        counts = Counter(line for own in options.values() for line in own)
        parts = [_OPENING]
        for context, own in options.items():
            arguments = " ".join(context.command.collect_usage_pieces(context)[1:])
            usage = f"{context.command_path} {arguments}".strip()
            parts.append(f"## {context.command_path}\n\n`{usage}`: {context.command.get_short_help_str()}\n")
            parts.append("".join(line for line in own if counts[line] < _SHARED))
            if shared := [f"`{name}`" for line, name in own.items() if counts[line] >= _SHARED]:
                parts.append(f"[Shared options](#shared-options): {', '.join(shared)}.\n")
    parts += ["## Shared options\n", "".join(sorted(line for line in counts if counts[line] >= _SHARED))]
    return "\n".join(filter(None, parts))


def _options(context: click.Context) -> dict[str, str]:
    """Each option's line, with its name."""
    records = {
        one.opts[-1]: one.get_help_record(context)
        for one in context.command.params
        if isinstance(one, click.Option) and one.name != "lang"
    }
    return {
        f"- `{record[0]}`: {' '.join(record[1].split())}\n": name
        for name, record in records.items()
        if record
    }


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
