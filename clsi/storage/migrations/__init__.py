"""Files of earlier formats, upgraded as trees before any object is built from them.

This package is imported only when such a file is opened. A migration never changes once released: it states
in literals what its format meant, and imports none of the code that scores.
"""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

Cached = Callable[[str, Callable[[], Any]], Any]  # does slow work once, and keeps the result under a name

# By format, the module whose `upgrade(tree, arrays, cached)` gives the tree of the next.
MIGRATIONS = {1: "format_1", 2: "format_2", 3: "format_3"}


def upgrade(tree: Any, arrays: list[np.ndarray], version: int, cached: Cached) -> Any:
    """`tree` in today's format. Any arrays that it needs are appended to `arrays`."""
    while version in MIGRATIONS:
        tree = importlib.import_module(f"{__name__}.{MIGRATIONS[version]}").upgrade(tree, arrays, cached)
        version += 1
    return tree
