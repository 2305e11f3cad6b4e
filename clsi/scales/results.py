"""What scoring hands back."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from clsi.messages import Message, render

Spans = dict[str, list[tuple[int, int]]]  # by a flag's code, the starts and ends of what it is about


class Note(NamedTuple):
    """A flag, or a reason for a score. Programs read the stable code; people read a sentence."""

    code: str
    en: str
    zh: str

    @classmethod
    def of(cls, code: str, message: Message) -> "Note":
        return cls(code, message.to("en"), message.to("zh"))

    @classmethod
    def from_entry(cls, code: str, key: str, parameters: dict[str, Any]) -> "Note":
        return cls(code, render("en", key, parameters), render("zh", key, parameters))

    @property
    def message(self) -> Message:
        return Message("common.translated", en=self.en, zh=self.zh)

    def to(self, lang: str) -> str:
        return getattr(self, lang)


def flag(code: str, wording: str | None = None, /, **parameters: Any) -> Note:
    """Its sentence is the catalogue's `flags.<code>`, or `flags.<wording>`. Codes never change."""
    return Note.from_entry(code, f"flags.{wording or code}", parameters)


def reason(code: str, /, **parameters: Any) -> Note:
    """Its sentence is the catalogue's `reasons.<code>`."""
    return Note.from_entry(code, f"reasons.{code}", parameters)


class Influence(NamedTuple):
    """Something that raised (positive `points`) or lowered the score. None: evidence with no size."""

    note: Note
    points: float | None


@dataclass
class Predictions:
    """A method's verdict on a batch of texts."""

    raw: np.ndarray  # (texts, traits): calibrated, not rounded; NaN for a text that cannot be scored
    flags: list[list[Note]]
    influences: list[list[Influence]]  # on the first trait; empty lists unless an explanation was asked for
    by_rule: Collection[int] = ()  # rows whose score is no estimate: it stands as it is, even off the scale
    spans: list[Spans] | None = None
    starts: np.ndarray | None = None  # of the first trait: what the influences' points are added to
    widening: np.ndarray | float = 1.0  # of the intervals
    terms: dict[str, np.ndarray] = field(default_factory=dict)  # see `Assessment`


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
    start: float | None = None  # with an explanation of an essay: the score that the points are added to
    spans: Spans = field(default_factory=dict)
    terms: dict[str, float] = field(default_factory=dict)  # with `start`: every aspect's and penalty's points
    beats_guess: bool = False  # whether the model's cross-validation shows that its scores do

    @property
    def shown_influences(self) -> list[Influence]:
        """For people, who see two decimals: none that would read as 0.00."""
        return [one for one in self.influences if one.points is None or round(one.points, 2)]
