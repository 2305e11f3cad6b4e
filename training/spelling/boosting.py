"""Growing trees with scikit-learn, and storing them as plain arrays."""

from typing import Any

import numpy as np
from samples import Sample
from sklearn.ensemble import HistGradientBoostingClassifier

from clsi.feedback.spelling.trees import LEAF, Trees

_EASY, _THINNING = -1.2, 5  # of the wrong candidates below this merit, one stands for five, to save time


def fit_trees(samples: list[Sample], names: list[str], trees: int, leaves: int) -> dict[str, Any]:
    rows = np.vstack([np.column_stack([sample.evidence[name] for name in names]) for sample in samples])
    rows = rows.astype(np.float32)  # as the trees will read them
    right, weights = (np.concatenate([getattr(s, name) for s in samples]) for name in ("right", "weights"))
    easy = ~right & (np.concatenate([sample.evidence["merit"] for sample in samples]) < _EASY)
    weights[easy] *= _THINNING * (np.arange(easy.sum()) % _THINNING == 0)
    return grow(rows, right, weights, names, trees, leaves)


def grow(
    rows: np.ndarray,
    right: np.ndarray,
    weights: np.ndarray,
    names: list[str],
    trees: int,
    leaves: int,
    smallest: int = 60,
    shrinking: float = 10,
) -> dict[str, Any]:
    """A leaf has the `smallest` number of rows or more, and `shrinking` is the L2 penalty on its value."""
    rising = [
        name.endswith(("gain", "odds")) or name.startswith(("slip", "lead", "blend", "merit"))
        for name in names
    ]
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=0.06,
        max_leaf_nodes=leaves,
        min_samples_leaf=smallest,
        l2_regularization=shrinking,
        max_features=0.3,
        max_bins=63,
        monotonic_cst=np.array(rising, int),
        early_stopping=False,
        random_state=0,
    ).fit(rows[weights > 0], right[weights > 0], weights[weights > 0])
    stored, some = _export(model, names), rows[::50]
    exported = Trees(stored).log_odds(dict(zip(names, some.T, strict=True)))
    assert np.abs(exported - model.decision_function(some)).max() < 1e-2, "scikit-learn's trees have changed"
    return stored


def _export(model: HistGradientBoostingClassifier, names: list[str]) -> dict[str, Any]:
    trees = [predictors[0].nodes for predictors in model._predictors]
    roots = np.cumsum([0, *map(len, trees)])[:-1]
    nodes, shifts = np.concatenate(trees), np.repeat(roots, list(map(len, trees)))
    leaves = nodes["is_leaf"] > 0
    return {
        "names": np.array(names),
        "baseline": model._baseline_prediction.item(),
        "roots": roots,
        "features": np.where(leaves, LEAF, nodes["feature_idx"]),
        "values": np.where(leaves, nodes["value"].round(5), nodes["num_threshold"]),
        "left": np.where(leaves, 0, nodes["left"] + shifts),
        "right": np.where(leaves, 0, nodes["right"] + shifts),
    }
