"""Streams cut into lists."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batches(items: Iterable[T], most: int, size: Callable[[T], int] = lambda _: 1) -> Iterator[list[T]]:
    """`items` in order, in lists that each end once their sizes reach `most`."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def paired_batches(items: Iterable[T], most: int, size: Callable[[T], int]) -> Iterator[list[T]]:
    """As `batches`, but in pairs of about one size, so that two cores finish a short run together."""
    for pair in batches(items, 2 * most, size):
        yield from batches(pair, max(sum(map(size, pair)) + 1, most // 2) // 2, size)
