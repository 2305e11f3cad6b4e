"""Faster, rougher arithmetic for a frozen model. It moves scores a little, so a model records it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from clsi.storage.records import stored


@stored("quantisation")
@dataclass(frozen=True)
class Quantisation:
    """8-bit integers on an x86 processor. Any other device stays with float32, which they approximate."""

    # The model reads this first, to show the usual size of each feature.
    sample: str = (
        "那天下午，我和同学去河边看书。风很大，天也冷，可是谁都不想回家。老师说：读书要多思考，"
        "生活中处处有学问！为什么呢？因为时间宝贵，社会在发展，我们应该努力。"
    )
    fewest_tokens: int = 24  # a shorter text stays in float32, so that a probe reads the same on any machine

    def apply(self, model: Any, tokens: Callable[[str], Sequence[int]]) -> bool:
        """Whether it could be done."""
        from clsi.encoders import int8

        if suited := int8.suits(model):
            int8.quantise(model, tokens(self.sample), self.fewest_tokens)
        return suited


def like_lengths(lengths: Sequence[int], tokens: int, padded: bool) -> Iterator[list[int]]:
    """Positions in batches of about so many `tokens`, longest first.

    Rounding to integers magnifies the last bits that padding moves, so a quantised model's are not `padded`.
    """
    waiting = sorted(range(len(lengths)), key=lambda position: -lengths[position])
    while waiting:
        longest = lengths[waiting[0]]
        batch = [at for at in waiting[: max(tokens // longest, 1)] if padded or lengths[at] == longest]
        waiting = waiting[len(batch) :]
        yield batch
