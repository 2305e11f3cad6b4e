"""Score Chinese essays. The names in `__all__` are the whole public API."""

from clsi.errors import ClsiError

__version__ = "0.1.0"
__all__ = ["ClsiError"]
