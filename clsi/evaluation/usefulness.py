"""How far a model's scores are from the teacher's marks, beside a guess at the average."""

from typing import NamedTuple

import numpy as np

from clsi.model.validation import Validation


class Usefulness(NamedTuple):
    error: float  # root mean square, out of fold, in the teacher's units
    guess: float  # the same for the average of the other marks, on the same prompt where it has others
    beats_guess: bool  # by more than one standard error


def usefulness(validation: Validation, trait: int = 0) -> Usefulness | None:
    """None where too few texts were cross-validated."""
    scored = ~np.isnan(validation.human[:, trait] + validation.raw[:, trait])
    human, raw = validation.human[scored, trait], validation.raw[scored, trait]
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
    gains = misses - errors
    beats = gains.mean() > gains.std(ddof=1) / np.sqrt(len(gains))
    return Usefulness(float(np.sqrt(errors.mean())), float(np.sqrt(misses.mean())), bool(beats))
