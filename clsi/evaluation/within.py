"""Agreement within prompts: what is left once each prompt's level is taken away.

Pooled over prompts that were marked differently, a scorer looks good for knowing the prompt alone.
"""

from collections.abc import Sequence

import numpy as np

from clsi.evaluation.metrics import TOLERANCE, Undefined
from clsi.text.prompts import prompt_key

_SMALL_PROMPT = 10  # texts; so few depend on each other through their mean, and are resampled together


def shared_prompts(prompts: Sequence[str | None] | np.ndarray) -> np.ndarray | None:
    """Each text's prompt as a number. None where there is one prompt, or where no two texts share one."""
    names, numbers = np.unique([prompt_key(prompt) for prompt in prompts], return_inverse=True)
    return numbers if 1 < len(names) < len(numbers) else None


def moments(prompts: np.ndarray, human: np.ndarray, machine: np.ndarray) -> np.ndarray:
    """A row for each unit of resampling, with its sums of 1, h², m², hm and the squared error.

    h and m are measured from their prompt's means, with Bessel's correction, so that small prompts bias
    nothing. A text that is alone on its prompt shows nothing here, and is left out.
    """
    sizes = np.bincount(prompts)[prompts]
    prompts, human, machine, sizes = (column[sizes > 1] for column in (prompts, human, machine, sizes))
    h, m = (
        (x - np.bincount(prompts, x)[prompts] / sizes) * np.sqrt(sizes / (sizes - 1))
        for x in (human, machine)
    )
    together = np.where(sizes < _SMALL_PROMPT, -1 - prompts, np.arange(len(h)))
    _, units = np.unique(together, return_inverse=True)
    terms = np.ones(len(h)), h * h, m * m, h * m, (human - machine) ** 2
    return np.column_stack([np.bincount(units, term) for term in terms])


def count(units: np.ndarray) -> int:
    return round(units[:, 0].sum())


def qwk(units: np.ndarray) -> float:
    """QWK once the prompt's mean human score is taken from both scores. `units` are from `moments`."""
    _, human, machine, both, error = units.sum(axis=0)
    if human < TOLERANCE:
        return Undefined("one_level_a_prompt")
    offsets = max(error - (human + machine - 2 * both), 0)  # the part of the error that a whole prompt shares
    return float(2 * both / (human + machine + offsets))


def pearson(units: np.ndarray) -> float:
    _, human, machine, both, _ = units.sum(axis=0)
    if min(human, machine) < TOLERANCE:
        return Undefined("one_level_a_prompt" if human < TOLERANCE else "one_machine_level")
    return float(np.clip(both / np.sqrt(human * machine), -1, 1))
