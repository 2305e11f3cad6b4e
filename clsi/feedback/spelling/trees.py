"""Boosted decision trees, stored as plain numbers, that turn evidence into a probability."""

import numpy as np

from clsi.compiled import kernel
from clsi.text.normalise import Normalised

LEAF = -1
_BLOCK = 512  # rows whose evidence stays in the cache together
_USUAL_SLIPS = 0.012  # for each character, in the learners' sentences that the trees were grown on
_DOUBT = 6.0  # how many slips that usual rate is worth, against the count in one text


class Trees:
    """A node goes `left` if `feature <= value`, else `right`. A leaf adds its value to the log odds.

    A tree's nodes follow its root, each after its parent.
    """

    def __init__(self, stored: dict[str, np.ndarray]) -> None:
        self.names: list[str] = stored["names"].tolist()
        self.baseline, self.values = float(stored["baseline"]), stored["values"].astype(float)
        self.bounds = np.append(stored["roots"], len(self.values)).astype(np.int32)
        self.nodes = np.column_stack([stored["features"], stored["left"], stored["right"]]).astype(np.int32)
        rounded = self.values.astype(np.float32)  # down, which leaves each comparison as it is
        self.thresholds = np.where(rounded > self.values, np.nextafter(rounded, np.float32(-np.inf)), rounded)

    def log_odds(self, evidence: dict[str, np.ndarray]) -> np.ndarray:
        columns = np.array([evidence[name] for name in self.names], np.float32)
        log_odds = np.full(columns.shape[1], self.baseline)
        for start in range(0, len(log_odds), _BLOCK):
            block, sums = columns[:, start : start + _BLOCK].copy(), log_odds[start : start + _BLOCK]
            _add_leaves(
                self.bounds, self.nodes, self.thresholds, self.values, block, sums, np.empty(_BLOCK, np.int32)
            )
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
    bounds: np.ndarray,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    sums: np.ndarray,
    reached: np.ndarray,
) -> None:
    """Every row is shown every node. That has no branches and vectorises, so it beats walking down."""
    for tree in range(len(bounds) - 1):
        for row in range(len(sums)):
            reached[row] = bounds[tree]
        for node in range(bounds[tree], bounds[tree + 1]):
            feature, left, right = nodes[node, 0], nodes[node, 1], nodes[node, 2]
            if feature != LEAF:
                column, threshold, here = columns[feature], thresholds[node], np.int32(node)
                for row in range(len(sums)):
                    child = right if column[row] > threshold else left
                    reached[row] = max(reached[row], np.int32(child * (reached[row] == here)))
        for row in range(len(sums)):
            sums[row] += values[np.uint32(reached[row])]
