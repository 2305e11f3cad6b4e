"""Boosted decision trees, stored as plain numbers, that turn evidence into a probability."""

from typing import Any

import numpy as np

from clsi.compiled import kernel

LEAF = -1


class Trees:
    """A node tests `feature <= value` and goes on to `left` or `right`; a leaf adds its value to the log odds."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.names: list[str] = stored["names"]
        self.baseline: float = stored["baseline"]
        self.roots, self.values = np.array(stored["roots"]), np.array(stored["values"])
        self.nodes = np.column_stack([stored["features"], stored["left"], stored["right"]])

    def probabilities(self, evidence: dict[str, np.ndarray]) -> np.ndarray:
        rows = np.column_stack([evidence[name] for name in self.names]).astype(np.float32)
        log_odds = np.full(len(rows), self.baseline)
        _add_leaves(self.roots, self.nodes, self.values, rows, log_odds)
        return 1 / (1 + np.exp(-log_odds))


@kernel
def _add_leaves(
    roots: np.ndarray, nodes: np.ndarray, values: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(len(rows)):
        for node in roots:
            while nodes[node, 0] != LEAF:
                node = nodes[node, 1 + (rows[row, nodes[node, 0]] > values[node])]
            sums[row] += values[node]
