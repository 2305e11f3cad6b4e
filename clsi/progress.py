"""Progress bars: on a terminal's stderr, and nowhere else."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def progress(
    items: Iterable[T], label: str, total: int | None = None, size: Callable[[T], int] = lambda _: 1
) -> Iterator[T]:
    """Yield `items`, counting `size(item)` for each. Work that ends within a second shows no bar."""
    if not sys.stderr.isatty():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit="", leave=False, delay=1, miniters=1) as bar:
        for item in items:
            yield item
            bar.update(size(item))
