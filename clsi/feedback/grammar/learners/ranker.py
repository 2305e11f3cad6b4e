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
_WITHOUT_FIX, _WITH_FIX = 0.65, 1.85  # factors on the odds, which leave them about the same on average
_USUAL_RATE = 0.008  # errors witnessed for each character of a learner's essay
_DOUBT = 60  # how many characters that rate is worth, against those of one text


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


def temper(choices: list[Choice], witnessed: list[Choice], texts: np.ndarray) -> list[Choice]:
    """Lower the odds in each text that has fewer errors `witnessed` for its length than a learner makes."""

    def owners(own: list[Choice]) -> np.ndarray:
        return np.searchsorted(texts, [choice.proposal.start for choice in own], side="right") - 1

    errors = np.bincount(owners(witnessed), [choice.amiss for choice in witnessed], len(texts) - 1)
    ratios = np.minimum((errors / _USUAL_RATE + _DOUBT) / (np.diff(texts) + _DOUBT), 1)[owners(choices)]
    return list(map(_with_odds_times, choices, ratios.tolist()))


def favour_sure_fix(choice: Choice) -> Choice:
    """Of two places that are as likely to be amiss, the one with a sure fix is the more worth showing."""
    return _with_odds_times(choice, _WITHOUT_FIX + (_WITH_FIX - _WITHOUT_FIX) * choice.mends)


def _with_odds_times(choice: Choice, ratio: float) -> Choice:
    return choice._replace(amiss=min(max(round(ratio / (ratio + 1 / choice.amiss - 1), 3), 0.001), 0.999))
