"""What the short-answer methods have in common. All texts here are cleaned, and none is blank."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from clsi.scales.results import Influence, reason
from clsi.scales.scale import Scale
from clsi.scales.settings import Settings
from clsi.storage.records import stored

_NEAREST = 3


class Question(NamedTuple):
    """The training answers to one prompt, on one trait."""

    marked: list[str]
    quotes: list[str]  # the marked answers as their writers typed them, for explanations
    scores: np.ndarray
    unmarked: list[str]
    references: list[str]
    scale: Scale


class Grader(Protocol):
    def grade(self, texts: list[str]) -> np.ndarray:
        """Calibrated scores, not rounded."""

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        """The evidence for each text's score."""


@dataclass(frozen=True)
class AnswerMethod:
    for_answers: ClassVar[bool] = True

    # Gives the grader, and each marked answer's score as predicted without it.
    fit: Callable[[Question, Settings], tuple[Grader, np.ndarray]]
    own_options: tuple[str, ...] = ()
    is_neural: bool = False  # whether it needs torch even where no encoder is named

    @property
    def options(self) -> frozenset[str]:
        return frozenset(["references", "encoder", *self.own_options])


@stored("constant-grader")
@dataclass(frozen=True)
class ConstantGrader:
    """All that can be learned when every marked answer has the same score."""

    score: float

    def grade(self, texts: list[str]) -> np.ndarray:
        return np.full(len(texts), self.score)

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        return [[Influence(reason("one_level", score=scale.name(self.score)), None)] for _ in texts]


def nearest_marked(
    distances: np.ndarray, quotes: list[str], scores: np.ndarray, scale: Scale
) -> list[Influence]:
    """The marked answers at the least `distances`, each quoted once."""
    ranked = dict.fromkeys((quotes[row], scores[row]) for row in np.argsort(distances, kind="stable"))
    return [
        Influence(reason("nearest_answer", score=scale.name(score), text=text), None)
        for text, score in list(ranked)[:_NEAREST]
    ]
