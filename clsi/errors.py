"""The one exception that users see."""


class ClsiError(ValueError):
    """Input that clsi cannot use. The message gives the cause and, where there is one, the remedy."""
