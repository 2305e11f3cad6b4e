"""What the short-answer methods have in common. All texts here are cleaned, and none is blank."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from clsi.scoring.results import Influence, Note
from clsi.scoring.scale import Scale
from clsi.storage.records import stored

_NEAREST = 3
_QUOTED = 60  # characters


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


@stored("constant-grader")
@dataclass(frozen=True)
class ConstantGrader:
    """All that can be learned when every marked answer has the same score."""

    score: float

    def grade(self, texts: list[str]) -> np.ndarray:
        return np.full(len(texts), self.score)

    def explain(self, texts: list[str], scale: Scale) -> list[list[Influence]]:
        name = scale.name(self.score)
        note = Note("one_level", f"Every marked answer scored {name}.", f"所有已评答案的得分都是 {name}。")
        return [[Influence(note, None)] for _ in texts]


def quote(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _QUOTED else line[:_QUOTED] + "…"


def nearest_marked(
    distances: np.ndarray, quotes: list[str], scores: np.ndarray, scale: Scale
) -> list[Influence]:
    """The marked answers at the least `distances`, each quoted once."""
    ranked = dict.fromkeys((quotes[row], scores[row]) for row in np.argsort(distances, kind="stable"))
    influences = []
    for text, score in list(ranked)[:_NEAREST]:
        name = scale.name(score)
        en, zh = (
            f"Close to a marked answer that scored {name}: “{text}”",
            f"接近一份得分为 {name} 的已评答案：“{text}”",
        )
        influences.append(Influence(Note("nearest_answer", en, zh), None))
    return influences
