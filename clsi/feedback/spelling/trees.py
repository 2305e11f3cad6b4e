"""Boosted decision trees, stored as plain numbers, that turn evidence into a probability."""

import numpy as np

from clsi.compiled import kernel
from clsi.text.normalise import Normalised

LEAF = -1
_USUAL_SLIPS = 0.012  # for each character, in the learners' sentences that the trees were grown on
_DOUBT = 6.0  # how many slips that usual rate is worth, against the count in one text


class Trees:
    """A node goes `left` if `feature <= value`, else `right`. A leaf adds its value to the log odds."""

    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.names: list[str] = stored["names"].tolist()
        self.baseline, self.roots, self.values = float(stored["baseline"]), stored["roots"], stored["values"]
        self.nodes = np.column_stack([stored["features"], stored["left"], stored["right"]])

    def log_odds(self, evidence: dict[str, np.ndarray]) -> np.ndarray:
        rows = np.column_stack([evidence[name] for name in self.names]).astype(np.float32)
        log_odds = np.full(len(rows), self.baseline)
        _add_leaves(self.roots, self.nodes, self.values, rows, log_odds)
        return log_odds


def chance(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))


def temper(text: Normalised, places: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Lower the odds in a text that has few slips for its length, by EM on that text's rate of slips."""
    owners = np.searchsorted(text.text_bounds, places, side="right") - 1
    usual, tempered = _USUAL_SLIPS * np.diff(text.text_bounds), probabilities
    for _ in range(3):
        ratio = np.minimum((np.bincount(owners, tempered, len(usual)) + _DOUBT) / (usual + _DOUBT), 1)[owners]
        tempered = ratio * probabilities / (ratio * probabilities + 1 - probabilities)
    return tempered


@kernel
def _add_leaves(
    roots: np.ndarray, nodes: np.ndarray, values: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(len(rows)):
        for node in roots:
            while nodes[node, 0] != LEAF:
                node = nodes[node, 1 + (rows[row, nodes[node, 0]] > values[node])]
            sums[row] += values[node]
