"""The chance that a second person would disagree with a first mark."""

from collections.abc import Sequence

import numpy as np

from clsi.model.mismarking import FirstMarks, Mismarking, disagreements
from clsi.model.model import Model
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale
from clsi.text.prompts import prompt_key

# What a rater may miss in one reading, or cannot see in one essay. Length and punctuation are plain to see.
_GRAVE_FLAGS = frozenset(
    {"copy_of_training", "copy_in_batch", "shared_passage", "repeated_text", "off_topic", "disfluent"}
)
_EVEN = 0.5  # the chance of a wrong mark that a grave flag counts as


def mismarking_of(model: Model) -> Mismarking:
    """From the model's cross-validation, and the second marks that it was fitted with."""
    validation, scale = model.validation, next(iter(model.scales.values()))
    prompts = np.array(validation.prompts or [""] * len(validation.rows), object)
    marks = FirstMarks(validation.human[:, 0], validation.raw[:, 0], prompts)
    disagreed = disagreements(marks.human, list(validation.raters.values()), scale)
    scored = ~np.isnan(marks.human + marks.raw)
    return Mismarking.fit(marks.take(scored), scale, disagreed[scored])


def risks(
    model: Model, first: np.ndarray, assessments: Sequence[Assessment], prompts: Sequence[str | None]
) -> np.ndarray:
    """For each first mark, the chance that a second person would disagree. NaN where there is no mark."""
    scale, only = next(iter(model.scales.values())), set(model.validation.prompts)
    keys = np.array(
        [prompt_key(prompt) or (min(only) if len(only) == 1 else "") for prompt in prompts], object
    )
    _, raw, low, high = np.reshape([_main(one) or [np.nan] * 4 for one in assessments], (-1, 4)).T
    owners = (model.by_prompt.get(key) or next(iter(model.by_prompt.values())) for key in keys)
    margins = np.array([own.margins[0] for own in owners])
    widening = np.maximum(np.maximum(raw - low, high - raw) / np.maximum(margins, scale.step / 2), 1)
    found, scored = np.where(np.isnan(first), np.nan, 0), ~np.isnan(first + raw)
    found[scored] = mismarking_of(model).chances(FirstMarks(first, raw, keys).take(scored), widening[scored])
    flagged = [bool(grave_flags(one, mark, scale)) for one, mark in zip(assessments, first, strict=True)]
    found = np.where(flagged, 1 - (1 - found) * (1 - _EVEN), found)
    return np.where((first < _lowest(scale) - scale.bias) | (first > scale.high + scale.bias), 1, found)


def _main(assessment: Assessment) -> Estimate | None:
    return next(iter(assessment.estimates.values()), None)


def _lowest(scale: Scale) -> float:
    """A blank answer may get 0 though no training text did."""
    return min(scale.low, 0)


def grave_flags(assessment: Assessment, mark: float, scale: Scale) -> list[Note]:
    """The flags that put a mark in doubt. A rater who gave the lowest mark has missed nothing by them."""
    if not assessment.estimates:
        return [note for note in assessment.flags if note.code != "empty" or mark > scale.low]
    return [note for note in assessment.flags if note.code in _GRAVE_FLAGS and mark > scale.low]
