"""A model for one assignment, from a teacher's marks on it and on others."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.model.fitting import fit_model
from clsi.model.model import Model
from clsi.model.trait_sums import SUM, varied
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
    traits: Mapping[str, float] = MappingProxyType({})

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
    """None while there is too little to learn from. If they have marks by trait, it learns those."""
    if not lessons:
        return None
    marks: Any = np.array([lesson.mark_on(scale) for lesson in lessons])
    if traits := {name: np.array([one.traits[name] for one in lessons]) for name in lessons[0].traits}:
        marks = {SUM: np.sum(list(traits.values()), axis=0).round(6)} | varied(traits)
    options = {
        "jobs": 1,
        "lm": wfst,
        "limits": (scale.low, scale.high),
        "step": scale.step,
        "writers": writers,
    }
    names, texts, prompts, *_, ids, _ = map(list, zip(*lessons, strict=True))
    try:
        return fit_model(options, texts, marks, prompts, places=names, names=ids)
    except ClsiError as error:
        if getattr(error.args[0], "key", None) in _TOO_LITTLE:
            return None
        raise
