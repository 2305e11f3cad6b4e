"""A model for one assignment, from a teacher's marks on it and on others."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.model.fitting import fit_model
from clsi.model.model import Model
from clsi.model.scorer import Scorer
from clsi.scales.scale import Scale
from clsi.wfst.transducer import Wfst

_TOO_LITTLE = ("fit.too_few", "fit.not_chinese", "fit.one_level", "fit.all_copies")


class Lesson(NamedTuple):
    """An essay, and its mark on a scale from `low` to `high`."""

    name: str
    text: str
    prompt: str
    mark: float
    low: float
    high: float
    writer: str = ""  # the id under which a later draft of it would be scored

    def mark_on(self, scale: Scale) -> float:
        """At the same share of the range: 45 of 60 is 75 of 100."""
        share = (self.mark - self.low) / (self.high - self.low)
        return min(round(scale.low + share * (scale.high - scale.low), 6), scale.high)


def scale_for(low: float, high: float, lessons: Sequence[Lesson]) -> Scale:
    """In whole points, or in halves if she gives finer marks on this range."""
    marks = [low, high, *(lesson.mark for lesson in lessons if (lesson.low, lesson.high) == (low, high))]
    step = 1.0 if all(mark == round(mark) for mark in marks) else 0.5
    return Scale(low, high, step if high - low >= 2 else (high - low) / 10)


def fit_on(lessons: Sequence[Lesson], scale: Scale, wfst: Wfst, writers: str) -> Model | None:
    """None while there is too little to learn from."""
    if not lessons:
        return None
    marks = np.array([lesson.mark_on(scale) for lesson in lessons])
    return _fitted(lessons, marks, lm=wfst, limits=(scale.low, scale.high), step=scale.step, writers=writers)


def fit_traits(
    lessons: Sequence[Lesson], marks: Sequence[Mapping[str, float]], wfst: Wfst, writers: str
) -> Model | None:
    """`marks` has each lesson's by trait. A trait on which she gives everyone the same is left out."""
    columns = {name: np.array([own[name] for own in marks]) for name in (marks[0] if marks else ())}
    varied = {name: column for name, column in columns.items() if np.ptp(column)}
    return _fitted(lessons, varied, lm=wfst, writers=writers) if varied else None


def _fitted(lessons: Sequence[Lesson], marks: Any, **options: Any) -> Model | None:
    names, texts, prompts, *_, writers = map(list, zip(*lessons, strict=True))
    try:
        return fit_model(
            Scorer(jobs=1, **options).get_params(), texts, marks, prompts, places=names, names=writers
        )
    except ClsiError as error:
        if getattr(error.args[0], "key", None) in _TOO_LITTLE:
            return None
        raise
