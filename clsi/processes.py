"""Long runs in child processes. Much of the work on an essay holds Python's lock, which threads share."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any, TypeVar

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.threads import core_count, in_threads, mapped_ahead

T = TypeVar("T")
R = TypeVar("R")

# So many items go to threads first, so that the children inherit the kernels and tables that the work loads.
# Unless as many again follow, no child is started.
FIRST = 8

_allowed = ContextVar("forking", default=False)
_inherited: list[Callable[[Any], Any]] = []  # in a child, its work


@contextmanager
def forking() -> Iterator[None]:
    """Only a command allows it: a program that imports clsi may hold what cannot be forked."""
    token = _allowed.set(sys.platform == "linux")  # Windows cannot fork, and macOS's libraries may crash
    try:
        yield
    finally:
        _allowed.reset(token)


def in_workers(work: Callable[[T], R], items: Iterable[T], jobs: int | None) -> Iterator[R]:
    """As `in_threads`, for items and results that can be pickled, and `work` that only returns its result."""
    items, workers = iter(items), core_count(jobs)
    if workers > 1 and _allowed.get():
        yield from in_threads(work, islice(items, FIRST), jobs)
        coming = list(islice(items, FIRST))
        items = chain(coming, items)
        if len(coming) == FIRST and threading.active_count() == 1:  # another thread might hold a lock
            yield from _in_children(work, items, workers)
    yield from in_threads(work, items, jobs)


def _in_children(work: Callable[[T], R], items: Iterator[T], workers: int) -> Iterator[R]:
    """On a system that allows no more processes, or no semaphores, it takes none of the `items`."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _begin, (work,))
        pool.submit(int)  # the first task starts them all
    except (OSError, NotImplementedError):
        for child in multiprocessing.active_children():
            child.kill()
        return
    try:
        yield from mapped_ahead(pool, _work, items, 2 * workers)
    except BrokenExecutor as error:
        raise ClsiError(Message("common.worker_lost")) from error


def follow_parent() -> None:
    """A parent that is killed cannot stop its child, so the child watches it. Ctrl-C is the parent's."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _begin(work: Callable[[Any], Any]) -> None:
    gc.freeze()  # or the collector would copy every page that it shares with the parent
    follow_parent()
    _inherited.append(work)


def _work(item: Any) -> Any:
    return _inherited[-1](item)
