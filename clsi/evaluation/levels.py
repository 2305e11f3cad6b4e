"""Agreement at each score level, and at the two ends of the scale."""

import math
from dataclasses import dataclass

import numpy as np

from clsi.evaluation import metrics
from clsi.evaluation.metrics import Undefined
from clsi.scales.scale import Scale

END_SHARE = 0.1  # the weakest essays, and the best, are at least this share of all


@dataclass
class Level:
    """The essays to which people gave one score."""

    score: str
    n: int
    exact_agreement: float
    adjacent_agreement: float
    mean_error: float


@dataclass
class Confusion:
    """A row for each human score and a column for each machine score."""

    levels: list[str]
    counts: list[list[int]]


@dataclass
class End:
    """How often the essays at one end are pulled toward the middle: at all, and by more than the bias."""

    cut: str
    n: int
    rate: float
    rate_beyond_bias: float
    majority_rate: float
    majority_rate_beyond_bias: float


def bands(scores: np.ndarray, scale: Scale, most: int) -> tuple[list[str], np.ndarray]:
    """Names for the levels in use, and each score's place among them. Over `most` are joined in bands."""
    levels, level = np.unique(scores, return_inverse=True)
    if len(levels) <= most:
        return [scale.name(score) for score in levels], level
    steps = np.rint((levels - levels[0]) / scale.step)
    band = np.unique(steps // math.ceil((steps[-1] + 1) / most), return_inverse=True)[1]
    ends = (levels[band == b][[0, -1]] for b in range(band.max() + 1))
    return ["–".join(dict.fromkeys(map(scale.name, pair))) for pair in ends], band[level]


def by_level(human: np.ndarray, machine: np.ndarray, scale: Scale, bias: float, most: int) -> list[Level]:
    names, place = bands(human, scale, most)
    pairs = ((human[place == p], machine[place == p]) for p in range(len(names)))
    return [
        Level(name, len(h), metrics.agreement(h, m), metrics.agreement(h, m, bias), float(np.mean(m - h)))
        for name, (h, m) in zip(names, pairs, strict=True)
    ]


def confusion(human: np.ndarray, machine: np.ndarray, scale: Scale, most: int) -> Confusion:
    names, place = bands(np.concatenate([human, machine]), scale, most)
    counts = np.zeros((len(names), len(names)), int)
    np.add.at(counts, (place[: len(human)], place[len(human) :]), 1)
    return Confusion(names, counts.tolist())


def commonest(human: np.ndarray) -> float:
    levels, counts = np.unique(human, return_counts=True)
    return float(levels[counts.argmax()])


def pulled_in(
    human: np.ndarray, machine: np.ndarray, scale: Scale, bias: float, sign: int
) -> End | Undefined:
    """Overrating of the weakest essays (`sign` 1), or underrating of the best (`sign` -1)."""
    if metrics.is_constant(human):
        return Undefined("one_human_level")
    order = np.sort(sign * human)
    cut = min(order[math.ceil(len(order) * END_SHARE) - 1], order[order < order[-1]][-1])
    end = sign * human <= cut
    rates = [
        float(np.mean((sign * (scores - human))[end] > margin + metrics.TOLERANCE))
        for scores in (machine, commonest(human))
        for margin in (0, bias)
    ]
    return End(scale.name(sign * cut), int(end.sum()), *rates)
