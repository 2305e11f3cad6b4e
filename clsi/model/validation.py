"""The cross-validation that a model keeps, and how far its scores are from the marks beside a guess."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clsi.storage.records import stored

# From 45 marks, half of the models that are level with a guess seem a standard error better than it.
_WORTHWHILE = 0.95  # of the guess's squared error
_SURE = 1.645  # standard errors: 95%, one-sided


@stored("validation")
@dataclass
class Validation:
    """A row for each marked training text, scored by a model that did not see it."""

    rows: np.ndarray  # positions among the texts given to `fit`
    human: np.ndarray  # (rows, traits); NaN where a trait has no score
    raw: np.ndarray  # (rows, traits); not rounded
    lengths: np.ndarray  # in characters
    prompts: list[str] = field(default_factory=list)  # empty where there are none
    columns: dict[str, list[str]] = field(default_factory=dict)  # the table's groups and second raters
    raters: dict[str, np.ndarray] = field(default_factory=dict)  # others that it learned from; NaN for none

    @cached_property
    def beats_guess(self) -> bool:
        found = usefulness(self)
        return found is not None and found.beats_guess


class Usefulness(NamedTuple):
    error: float  # root mean square, out of fold, in the teacher's units
    guess: float  # the same for the average of the other marks, on the same prompt where it has others
    beats_guess: bool  # surely, and by enough to matter


def usefulness(validation: Validation) -> Usefulness | None:
    """Of the main score. None where too few texts were cross-validated."""
    scored = ~np.isnan(validation.human[:, 0] + validation.raw[:, 0])
    human, raw = validation.human[scored, 0], validation.raw[scored, 0]
    if len(human) < 2:
        return None
    averages = (human.sum() - human) / (len(human) - 1)
    guesses = [averages]
    if validation.prompts:
        _, prompts, sizes = np.unique(
            np.array(validation.prompts)[scored], return_inverse=True, return_counts=True
        )
        others = sizes[prompts] - 1
        guesses.append(
            np.where(others, (np.bincount(prompts, human)[prompts] - human) / others.clip(1), averages)
        )
    misses, errors = min(((human - guess) ** 2 for guess in guesses), key=np.mean), (human - raw) ** 2
    gains = _WORTHWHILE * misses - errors
    beats = gains.mean() > _SURE * gains.std(ddof=1) / np.sqrt(len(gains))
    return Usefulness(float(np.sqrt(errors.mean())), float(np.sqrt(misses.mean())), bool(beats))
