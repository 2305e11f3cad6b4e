"""A titled table with notes, which the terminal and the web pages both show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clsi.text.terminal import aligned, one_line


@dataclass
class Section:
    title: str
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        table = aligned([self.header, *self.rows], right=range(1, len(self.header))) if self.rows else []
        return [one_line(self.title), *table, *map(one_line, self.notes)]


def render(sections: Sequence[Section]) -> str:
    return "\n\n".join("\n  ".join(section.lines()) for section in sections) + "\n"
