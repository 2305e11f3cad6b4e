"""How one essay stands under a rubric."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from clsi.messages import Message

if TYPE_CHECKING:
    from clsi.marking.rubrics.rubric import Rubric  # pydantic is slow to import


class Deduction(NamedTuple):
    code: str  # its key in the rubric
    points: float  # above 0
    text: Message  # with the evidence
    waived: bool = False


class Grading(NamedTuple):
    rubric: "Rubric"
    traits: Mapping[str, float]  # the teacher's marks, by the trait's name
    deductions: Sequence[Deduction]
    taken_off: bool  # False where the mark was given or learned as a whole, and so holds them already
    grades: Sequence[str] = ()  # where the marks are grades: their names, the worst first

    @property
    def standing(self) -> list[Deduction]:
        return [one for one in self.deductions if not one.waived]

    @property
    def total(self) -> float | None:
        """The mark that follows once she has marked every trait."""
        marks = [self.traits[trait.name] for trait in self.rubric.traits if trait.name in self.traits]
        return self.less_deductions(sum(marks)) if marks and len(marks) == len(self.rubric.traits) else None

    def band_of(self, mark: float | None) -> str | None:
        """A grade is its own band."""
        return self.grades[round(mark) - 1] if self.grades and mark else self.rubric.band_of(mark)

    def less_deductions(self, points: float) -> float:
        lost = sum(one.points for one in self.standing)
        return max(round(float(points - lost), 6), 0.0)
