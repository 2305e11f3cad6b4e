"""The learned arrays in confusion_tables/."""

import numpy as np

from clsi.wfst.confusions import TABLES


def stored_arrays(name: str) -> dict[str, np.ndarray]:
    with np.load(TABLES / f"{name}.npz") as arrays:
        return dict(arrays)
