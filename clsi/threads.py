"""Work on several cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def core_count(jobs: int | None = None) -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return jobs if jobs and jobs > 0 else available or 1


def in_threads(work: Callable[[T], R], items: Iterable[T], jobs: int | None) -> Iterator[R]:
    """`map(work, items)` on all cores, reading only a few items ahead."""
    workers = core_count(jobs)
    if workers == 1:
        yield from map(work, items)
        return
    pending: deque[Future[R]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """One thread for each sum, so that no result depends on the number of cores.

    The limit holds for the whole process. Of calls that overlap, only the first sets it and lifts it: a
    later one would take that limit for the original.
    """
    from threadpoolctl import threadpool_limits

    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(threadpool_limits(1, "blas"))
        yield
