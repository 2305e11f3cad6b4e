"""From the evidence on each change to the chance that a teacher would make it."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clsi.feedback.proneness import essay_factors
from clsi.feedback.slips.cases import FAMILIES, Cases
from clsi.feedback.slips.infill import DATA
from clsi.feedback.spelling.trees import Trees, chance
from clsi.text.normalise import Normalised

# Taken from the log odds. A mark is often a matter of taste, and a place with no fix is of less use.
_CAUTION = {"marks": 0.1, "places": 0.15}


class Judge(NamedTuple):
    """Boosted trees for each family. With the encoder, a second set reads the first one's odds too."""

    trees: Mapping[str, Trees]
    first: "Judge | None" = None

    def log_odds(self, cases: Mapping[str, Cases]) -> dict[str, np.ndarray]:
        earlier = self.first.log_odds(cases) if self.first else {}
        odds = {family: np.zeros(0) for family in cases}
        for family, (_, evidence) in cases.items():
            if evidence:
                more = {"base odds": earlier[family]} if earlier else {}
                odds[family] = self.trees[family].log_odds(evidence | more)
        return odds


@functools.cache
def shipped_judge(encoded: bool) -> Judge:
    with np.load(DATA / ("encoder.npz" if encoded else "base.npz")) as arrays:
        trees = {
            family: Trees({key.split()[1]: arrays[key] for key in arrays if key.split()[0] == family})
            for family in FAMILIES
        }
    return Judge(trees, shipped_judge(False) if encoded else None)


def confidences(
    text: Normalised, cases: Mapping[str, Cases], log_odds: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """The trees' chances, raised in an essay with many wrong characters and lowered in one with few."""
    owners = {
        family: np.searchsorted(text.text_bounds, own.changes.places, side="right") - 1
        for family, own in cases.items()
    }
    places, chances = cases["characters"].changes.places, chance(log_odds["characters"])
    likeliest = np.zeros(len(text.chars))
    np.maximum.at(likeliest, places, chances)
    lengths = np.diff(text.text_bounds)
    found = np.bincount(np.repeat(np.arange(len(lengths)), lengths), likeliest, len(lengths))
    result = {}
    for family, own in owners.items():
        others = found[own] - (likeliest[places] if family == "characters" else 0)
        odds = log_odds[family] + np.log(essay_factors(others, lengths[own])) - _CAUTION.get(family, 0)
        result[family] = np.minimum(chance(odds).round(3), 0.999)
    return result
