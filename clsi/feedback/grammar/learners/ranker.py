"""The ranker: from evidence to two chances for each proposal, and from those to a choice."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clsi.feedback.grammar.learners.evidence import Evidence
from clsi.feedback.grammar.learners.proposals import Proposal
from clsi.feedback.grammar.learners.tagger import Weights, linear, sigmoid

_WORTH_A_LOOK = 0.1  # the least chance of being right at which a proposal takes a rival's place


class Choice(NamedTuple):
    proposal: Proposal
    amiss: float  # the chance that a teacher marks an error at its place
    mends: float  # the chance, if so, that she makes this very fix


@dataclass(frozen=True)
class Ranker:
    """A network with one hidden layer. `names` are the columns of evidence that it reads."""

    names: list[str]
    weights: Weights

    def chances(self, evidence: Evidence) -> np.ndarray:
        """`Choice.amiss` and `Choice.mends`, as two rows."""
        rows = np.column_stack([evidence[name] for name in self.names]).astype(np.float32)
        return sigmoid(linear(self.weights, "output", np.maximum(linear(self.weights, "hidden", rows), 0))).T


def choose(
    proposals: Sequence[Proposal], chances: np.ndarray, least: float, texts: Sequence[int] = ()
) -> list[Choice]:
    """One choice for each place that is `least` likely to be amiss or more, in the order of the text.

    Of the proposals that touch the place, the likeliest to be right is taken. `texts` are the texts' bounds.
    """
    amiss, mends = np.clip(chances.astype(float).round(3), 0.001, 0.999)
    right = amiss * mends

    def gaps(index: int, margin: int = 0) -> range:
        start, end, *_ = proposals[index]
        room = 2 * bisect_right(texts, start)  # keeps the places of two texts apart
        return range(room + start - margin, room + end + margin + 1)

    touching = defaultdict(list)
    for index in np.flatnonzero(right > _WORTH_A_LOOK).tolist():
        for gap in gaps(index):
            touching[gap].append(index)
    taken: set[int] = set()
    chosen = []
    for index in np.argsort(-amiss, kind="stable")[: np.count_nonzero(amiss >= least)].tolist():
        if taken.isdisjoint(gaps(index)):
            rivals = [
                rival for gap in gaps(index) for rival in touching[gap] if taken.isdisjoint(gaps(rival))
            ]
            best = max([index, *rivals], key=right.__getitem__)
            taken.update(gaps(index, 1), gaps(best, 1))
            chosen.append(Choice(proposals[best], float(amiss[index]), float(right[best] / amiss[index])))
    return sorted(chosen)
