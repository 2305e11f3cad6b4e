"""What scoring hands back."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


class Note(NamedTuple):
    """A flag, or a reason for a score. Programs read the stable code; people read a sentence."""

    code: str
    en: str
    zh: str


class Influence(NamedTuple):
    """Something that raised (positive `points`) or lowered the score. None: evidence with no size."""

    note: Note
    points: float | None


@dataclass
class Marks:
    """A method's verdict on a batch of texts."""

    raw: np.ndarray  # (texts, traits): calibrated, not rounded; NaN for a text that cannot be scored
    flags: list[list[Note]]
    influences: list[list[Influence]]  # on the first trait; empty lists unless an explanation was asked for


class Estimate(NamedTuple):
    """A score on the training scale, the same before rounding, and its 90% interval."""

    score: float
    raw: float
    low: float
    high: float


@dataclass
class Assessment:
    """All that is said about one text."""

    estimates: dict[str, Estimate]  # by score column, the main one first; empty if it cannot be scored
    flags: list[Note] = field(default_factory=list)
    influences: list[Influence] = field(default_factory=list)
    percentile: float | None = None  # the share of training texts that scored lower, from 0 to 100
