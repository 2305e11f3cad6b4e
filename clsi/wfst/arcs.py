"""The trie's arcs, as the kernels that read a `Graph` follow them."""

from clsi.lm.trie import EMPTY, LABEL, SOURCE, TARGET, VALUE, find_arc

__all__ = ["EMPTY", "LABEL", "SOURCE", "TARGET", "VALUE", "find_arc"]
