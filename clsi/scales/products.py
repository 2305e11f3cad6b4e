"""Inner products of the rows of SciPy's sparse matrices."""

from typing import Any

import numpy as np


def inner_products(left: Any, right: Any, precision: type = float) -> np.ndarray:
    """(left rows, right rows). The fullest columns are multiplied faster when dense, in `precision`."""
    full = np.bincount(right.indices, minlength=right.shape[1]) > right.shape[0] / 25

    def split(matrix: Any) -> tuple[np.ndarray, Any]:
        return matrix[:, full].astype(precision).toarray(), matrix[:, ~full]

    dense, sparse = split(left)
    other_dense, other_sparse = (dense, sparse) if right is left else split(right)
    return dense @ other_dense.T + (sparse @ other_sparse.T).toarray()


def gram(matrix: Any) -> np.ndarray:
    return inner_products(matrix, matrix, np.float32)
