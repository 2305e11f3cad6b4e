"""Work in several processes, for pure Python, which threads would not speed up."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.threads import mapped_ahead

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 60  # Windows can wait for no more


def in_processes(work: Callable[[T], R], items: Iterable[T], workers: int) -> Iterator[R]:
    """`map(work, items)`. Each worker imports the main script, so only a command may ask for several."""
    if workers == 1:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(
        min(workers, _MOST_WORKERS), multiprocessing.get_context("spawn"), _end_with_parent
    )
    try:
        yield from mapped_ahead(pool, work, items, 2 * workers)
    except BrokenProcessPool as error:
        raise ClsiError(Message("lm.worker_lost")) from error


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each one watches it. Ctrl-C is the parent's."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
