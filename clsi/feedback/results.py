"""What checking a text finds. Offsets count code points in the text as given."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from clsi.messages import Message

TYPES = ("character", "missing", "redundant", "word", "order", "sentence", "punctuation")
PRAISE_KINDS = ("simile", "parallelism", "idiom", "quotation")
HSK_LEVELS = ("1", "2", "3", "4", "5", "6", "7-9")

Vocabulary = dict[str, list[str]]  # for each of `HSK_LEVELS`, a text's different words as written


@dataclass(frozen=True)
class RawEdit:
    """What a finder suggests, in the batch's working copy. The checker puts it into the writer's terms."""

    start: int  # in `Normalised.chars`; equal to `end` for an insertion
    end: int
    suggested: str | None  # in simplified characters; empty to delete; None where only the place is sure
    type: str  # one of `TYPES`
    confidence: float
    message: str  # a catalogue key. The checker fills in {found} and {suggested}, in the writer's script
    parameters: Mapping[str, Any] = field(default_factory=dict)  # any others; Chinese ones are simplified
    source: str = ""  # the finder's name, which the checker fills in
    verbatim: bool = False  # whether `suggested` is in the form to be written, whatever the writer's script


@dataclass(frozen=True)
class Edit:
    """A finding in the writer's terms: `text[start:end]` of the text as given, in the writer's script."""

    start: int
    end: int
    suggested: str | None
    type: str
    confidence: float  # the chance that a teacher would agree
    message: Message
    source: str = ""  # who made it


@dataclass(frozen=True)
class Correction:
    """One wrong character."""

    offset: int
    found: str
    suggested: str
    confidence: float  # the chance that the suggestion is right


@dataclass(frozen=True)
class AwkwardSpan:
    """One of the least fluent passages: `text[start:end]`."""

    start: int
    end: int
    severity: float  # from 0 to 1


@dataclass(frozen=True)
class Praise:
    """A well-written passage: `text[start:end]`."""

    start: int
    end: int
    kind: str  # one of `PRAISE_KINDS`


def errors_by_type(edits: Iterable[Edit]) -> dict[str, int]:
    """How many there are of each type that occurs, the commonest first."""
    return dict(Counter(edit.type for edit in edits).most_common())
