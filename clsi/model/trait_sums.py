"""A model whose main score is the sum of a rubric's traits, and whose other scores are those traits."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from clsi.model.model import Model
from clsi.scales.results import Assessment, Estimate

SUM = "sum_of_traits"  # the name of that score, from which nothing has been deducted


def varied(traits: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A trait on which she gives everyone the same cannot be learnt. It counts in the sum all the same."""
    return {name: marks for name, marks in traits.items() if len(np.unique(marks[~np.isnan(marks)])) > 1}


def adding_up(assessment: Assessment, model: Model) -> Assessment:
    """Each score is learnt and rounded by itself. So the traits nearest to their next step take it.

    Where they cannot reach the sum, it gives way. It never rises, since that could undo a penalty.
    """
    if SUM not in assessment.estimates or len(assessment.estimates) == 1:
        return assessment
    traits = dict(assessment.estimates)
    whole = traits.pop(SUM)
    known = model.validation.human[0]
    unvaried = float(known[0] - known[1:].sum())
    while lacking := round(whole.score - unvaried - sum(one.score for one in traits.values()), 6):
        moves = []
        for name, one in traits.items():
            scale = model.scales[name]
            score = round(one.score + float(np.copysign(scale.step, lacking)), 6)
            if (score >= 0) if lacking < 0 else (scale.step <= lacking and score <= scale.high):
                moves.append((abs(score - one.raw), name, score))
        if moves:
            _, name, score = min(moves)
            traits[name] = _moved(traits[name], score)
        elif lacking > 0:
            whole = _moved(whole, round(whole.score - lacking, 6))
        else:
            break
    return replace(assessment, estimates={SUM: whole} | traits)


def _moved(estimate: Estimate, score: float) -> Estimate:
    return Estimate(score, estimate.raw, min(estimate.low, score), max(estimate.high, score))
