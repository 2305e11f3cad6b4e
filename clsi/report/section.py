"""A titled table with notes, which the terminal and the web pages both show."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from clsi.text.terminal import aligned, one_line

FAULT = "✕"


@dataclass
class Section:
    title: str
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    meanings: Sequence[str] = ()  # a line under each row, or an empty one
    faults: Collection[int] = ()  # the rows that must stand out
    drawing: Sequence[str] = ()  # for a terminal: a scale beside the header, and a line beside each row

    def lines(self) -> list[str]:
        rows = [self.header, *self.rows] if self.rows else []
        if self.drawing:
            rows = [[*row, drawn] for row, drawn in zip(rows, self.drawing, strict=True)]
        lines = [one_line(self.title)]
        for row, line in enumerate(aligned(rows, right=range(1, len(self.header))), -1):
            lines.append(f"{FAULT if row in self.faults else ' '} {line}")
            if self.meanings and row >= 0 and self.meanings[row]:
                lines.append(f"      {self.meanings[row]}")
        return lines + [f"  {one_line(note)}" for note in self.notes]


def render(sections: Sequence[Section]) -> str:
    return "\n\n".join("\n".join(section.lines()) for section in sections) + "\n"
