"""What checking a text finds. Offsets count code points in the text as given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """What a finder suggests, in the batch's working copy. The checker puts it into the writer's terms."""

    start: int  # in `Normalised.chars`; equal to `end` for an insertion
    end: int
    suggested: str | None  # in simplified characters; empty to delete; None where only the place is sure
    type: str  # character, missing, redundant, word, order, sentence or punctuation
    confidence: float
    message: str  # a catalogue key. The checker fills in {found} and {suggested}, in the writer's script
    parameters: Mapping[str, Any] = field(default_factory=dict)  # any others; Chinese ones are simplified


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
