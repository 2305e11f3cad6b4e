"""What checking a text finds. Offsets count code points in the text as given."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Correction:
    offset: int
    found: str
    suggested: str
    confidence: float  # the chance that the suggestion is right


@dataclass(frozen=True)
class Span:
    """One of the least fluent passages: `text[start:end]`."""

    start: int
    end: int
    severity: float  # from 0 to 1


@dataclass(frozen=True)
class Feedback:
    corrected: str
    corrections: list[Correction]
    awkward: list[Span]
