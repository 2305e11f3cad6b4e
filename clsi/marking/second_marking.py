"""Which first marks go to a second person, and why."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clsi.errors import ClsiError
from clsi.marking.script import Script
from clsi.messages import Message
from clsi.model.mismarking import within_budget
from clsi.model.model import Model
from clsi.model.referrals import grave_flags, risks
from clsi.scales.results import Estimate
from clsi.scales.scale import Scale


class Referral(NamedTuple):
    gap: float | None  # the first mark less the machine's unrounded score
    refer: bool
    refer_reason: Message | None


def refer(
    model: Model, scripts: Sequence[Script], share: float | None, prompt: str | None = None
) -> list[Referral]:
    """With no `share`, a mark is referred if it is outside the machine's interval, or has a grave flag.

    An essay that has no first mark is always referred, outside the budget, unless it is blank.
    """
    scale = next(iter(model.scales.values()))
    first = np.array([np.nan if script.mark is None else script.mark for script in scripts])
    chosen = [False] * len(scripts)
    if share is not None:
        prompts = [script.essay.prompt or prompt for script in scripts]
        risk = risks(model, first, [script.assessment for script in scripts], prompts)
        chosen = within_budget(risk, share).tolist()
    referrals = []
    for script, mark, in_budget in zip(scripts, first.tolist(), chosen, strict=True):
        if math.isnan(mark):
            written = bool(script.essay.text.strip() or script.essay.problem)
            referrals.append(Referral(None, written, Message("second_marking.unmarked") if written else None))
            continue
        estimate, causes = script.estimate, _causes(script, mark, scale)
        if share is not None:
            causes = (causes or [_doubt(estimate, mark, scale)]) if in_budget else []
        gap = round(mark - estimate.raw, 4) if estimate else None
        referrals.append(Referral(gap, bool(causes), _joined(causes)))
    return referrals


def require_first_marks(scripts: Sequence[Script], column: str) -> None:
    if scripts and all(script.mark is None for script in scripts):
        columns = list(scripts[0].essay.cells) or Message("common.none")
        raise ClsiError(Message("second_marking.no_column", name=column, columns=columns))


def _causes(script: Script, mark: float, scale: Scale) -> list[Message]:
    causes = [note.message for note in grave_flags(script.assessment, mark, scale)]
    if not (estimate := script.estimate):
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
