"""How a text's script and line breaks are read."""

from dataclasses import dataclass

from clsi.storage.records import stored


@stored("conventions")
@dataclass(frozen=True)
class Conventions:
    # Traditional prose has about 30% of such characters; a stray one in a simplified essay stays far below.
    traditional_share: float = 0.05
    narrowest_wrap: int = 12  # characters; nobody wraps text more tightly
    full_line: float = 0.8  # a wrapped line is at least this share of its neighbours' length
    wrapped_share: float = 0.4  # of the lines of a wrapped text, at least, stop in mid-sentence


USUAL = Conventions()
