"""The second reader: a language model on a server of the user's, and the checks on what it says."""

from typing import NamedTuple

READER = "reader"  # the `source` of its edits


class Rating(NamedTuple):
    values: list[int]  # by trait
    pleads: bool  # the essay has words for its marker, by our patterns or by the reader's own account
