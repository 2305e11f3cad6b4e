"""Files of earlier formats, upgraded as trees before any object is built from them.

A migration never imports the live code, and never changes once released: it states in literals what its
format meant.
"""

import importlib
from typing import Any

import numpy as np

# By format, the module whose `upgrade(tree, arrays)` gives the tree of the next.
MIGRATIONS = {1: "format_1"}


def upgrade(tree: Any, arrays: list[np.ndarray], version: int) -> Any:
    """`tree` in today's format. Any arrays that it needs are appended to `arrays`."""
    while version in MIGRATIONS:
        tree = importlib.import_module(f"{__name__}.{MIGRATIONS[version]}").upgrade(tree, arrays)
        version += 1
    return tree
