"""Score Chinese essays. The names in `__all__` are the whole public API."""

from typing import TYPE_CHECKING, Any

from clsi.errors import ClsiError

if TYPE_CHECKING:
    from clsi.model.scorer import Scorer, Vectorizer

__version__ = "0.1.0"
__all__ = ["ClsiError", "Scorer", "Vectorizer"]


def __getattr__(name: str) -> Any:
    """Import scikit-learn only for those who use the API: it takes longer than scoring an essay."""
    if name not in __all__:
        raise AttributeError(f"module 'clsi' has no attribute {name!r}")
    from clsi.model import scorer

    return getattr(scorer, name)
