"""Which first marks go to a second person, and why."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.model.mismarking import FirstMarks, Mismarking, disagreements, within_budget
from clsi.model.model import Model
from clsi.model.stream import Scored
from clsi.scales.results import Assessment, Estimate, Note
from clsi.scales.scale import Scale
from clsi.text.prompts import prompt_key

# What a rater may miss in one reading, or cannot see in one essay. Length and punctuation are plain to see.
_GRAVE_FLAGS = frozenset(
    {"copy_of_training", "copy_in_batch", "shared_passage", "repeated_text", "off_topic", "disfluent"}
)
_EVEN = 0.5  # the chance of a wrong mark that a grave flag counts as


class Referral(NamedTuple):
    gap: float | None  # the first mark less the machine's unrounded score
    refer: bool
    refer_reason: Message | None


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
    flagged = [bool(_grave(one, mark, scale)) for one, mark in zip(assessments, first, strict=True)]
    found = np.where(flagged, 1 - (1 - found) * (1 - _EVEN), found)
    return np.where((first < _lowest(scale) - scale.bias) | (first > scale.high + scale.bias), 1, found)


def refer(
    model: Model, results: Sequence[Scored], share: float | None, prompt: str | None = None
) -> list[Referral]:
    """With no `share`, a mark is referred if it is outside the machine's interval, or has a grave flag.

    An essay that has no first mark is always referred, outside the budget, unless it is blank.
    """
    scale = next(iter(model.scales.values()))
    first = np.array([np.nan if result.mark is None else result.mark for result in results])
    chosen = [False] * len(results)
    if share is not None:
        prompts = [result.essay.prompt or prompt for result in results]
        risk = risks(model, first, [result.assessment for result in results], prompts)
        chosen = within_budget(risk, share).tolist()
    referrals = []
    for result, mark, in_budget in zip(results, first.tolist(), chosen, strict=True):
        if math.isnan(mark):
            written = bool(result.essay.text.strip() or result.essay.problem)
            referrals.append(Referral(None, written, Message("second_marking.unmarked") if written else None))
            continue
        estimate, causes = _main(result.assessment), _causes(result.assessment, mark, scale)
        if share is not None:
            causes = (causes or [_doubt(estimate, mark, scale)]) if in_budget else []
        gap = round(mark - estimate.raw, 4) if estimate else None
        referrals.append(Referral(gap, bool(causes), _joined(causes)))
    return referrals


def require_first_marks(results: Sequence[Scored], column: str) -> None:
    if results and all(result.mark is None for result in results):
        columns = list(results[0].essay.cells) or Message("common.none")
        raise ClsiError(Message("second_marking.no_column", name=column, columns=columns))


def _main(assessment: Assessment) -> Estimate | None:
    return next(iter(assessment.estimates.values()), None)


def _lowest(scale: Scale) -> float:
    """A blank answer may get 0 though no training text did."""
    return min(scale.low, 0)


def _grave(assessment: Assessment, mark: float, scale: Scale) -> list[Note]:
    """The flags that put a mark in doubt. A rater who gave the lowest mark has missed nothing by them."""
    if not assessment.estimates:
        return [note for note in assessment.flags if note.code != "empty" or mark > scale.low]
    return [note for note in assessment.flags if note.code in _GRAVE_FLAGS and mark > scale.low]


def _causes(assessment: Assessment, mark: float, scale: Scale) -> list[Message]:
    causes = [
        Message("common.translated", en=note.en, zh=note.zh) for note in _grave(assessment, mark, scale)
    ]
    if not (estimate := _main(assessment)):
        return [Message("second_marking.unchecked"), *causes] if causes else []
    if not estimate.low - 1e-6 <= mark <= estimate.high + 1e-6:
        key = "second_marking.above" if mark > estimate.high else "second_marking.below"
        causes.insert(0, Message(key, mark=scale.name(mark), score=scale.name(estimate.score)))
    return causes


def _doubt(estimate: Estimate | None, mark: float, scale: Scale) -> Message:
    """Why the budget reaches a mark that is inside the interval."""
    if estimate is None:
        return Message("second_marking.unchecked")
    key = "second_marking.next_in_line" if mark == estimate.score else "second_marking.differs"
    return Message(key, mark=scale.name(mark), score=scale.name(estimate.score))


def _joined(sentences: list[Message]) -> Message | None:
    if len(sentences) < 2:
        return next(iter(sentences), None)
    return Message("second_marking.and", first=sentences[0], rest=_joined(sentences[1:]))
