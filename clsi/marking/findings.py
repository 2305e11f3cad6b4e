"""What is said about a stretch of an essay, by whom, and what the teacher has made of it."""

from dataclasses import dataclass
from typing import Self

from clsi.feedback.results import Edit, Praise
from clsi.messages import Message

TEACHER = "teacher"  # the `source` of her own findings
CORRECTION, NOTE, PRAISE = "correction", "note", "praise"
SURE = 0.8  # a correction of less confidence is shown as a guess


@dataclass(frozen=True)
class Finding(Edit):
    """Its author is its `source`. Of praise, `type` is the kind. A note claims no error, and has no type."""

    role: str = CORRECTION
    # accepted, rejected or replaced; silenced by a rejection in another essay; withheld from a finished one
    decision: str | None = None
    tentative: bool = False  # it reaches the pupil only if she accepts it
    starred: bool = False  # of praise: she will show it to the class
    key: int | str | None = None  # by which the markbook knows it

    @classmethod
    def of_edit(cls, edit: Edit, tentative: bool = False) -> Self:
        return cls(**vars(edit), tentative=tentative)

    @classmethod
    def of_praise(cls, praise: Praise) -> Self:
        kind = Message(f"praise.{praise.kind}")
        return cls(praise.start, praise.end, None, praise.kind, 1.0, kind, PRAISE, role=PRAISE)

    @property
    def is_hers(self) -> bool:
        return self.source == TEACHER

    @property
    def is_confirmed(self) -> bool:
        return self.is_hers or self.decision == "accepted"

    @property
    def stands(self) -> bool:
        return self.is_confirmed or (self.decision is None and not self.tentative)

    @property
    def is_guess(self) -> bool:
        return self.confidence < SURE and not self.is_confirmed

    def overlaps(self, other: Edit) -> bool:
        """Two insertions at one place overlap too."""
        same = (self.start, self.end) == (other.start, other.end)
        return same or (self.start < other.end and other.start < self.end)
