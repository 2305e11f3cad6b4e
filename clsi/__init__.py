"""Score Chinese essays. The names in `__all__` are the whole public API."""

import importlib
from typing import TYPE_CHECKING, Any

from clsi.errors import ClsiError

if TYPE_CHECKING:
    from clsi.api.scorer import Scorer
    from clsi.api.vectorizer import Vectorizer
    from clsi.scales.results import Assessment, Estimate, Influence, Note

__version__ = "0.1.0"
__all__ = ["Assessment", "ClsiError", "Estimate", "Influence", "Note", "Scorer", "Vectorizer"]
_HOMES = {"Scorer": "api.scorer", "Vectorizer": "api.vectorizer"}


def __getattr__(name: str) -> Any:
    """Import scikit-learn only for those who use the API: it takes longer than scoring an essay."""
    if name not in __all__:
        raise AttributeError(f"module 'clsi' has no attribute {name!r}")
    return getattr(importlib.import_module(f"clsi.{_HOMES.get(name, 'scales.results')}"), name)
