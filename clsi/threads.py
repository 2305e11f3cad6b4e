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


_blas_lock, _blas_limits, _blas_users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """One thread for each sum, so that no result depends on the number of cores.

    The limit holds for the whole process, so calls that overlap share it, and the last to leave lifts it.
    """
    from threadpoolctl import ThreadpoolController

    global _blas_users
    with _blas_lock:
        libraries = ThreadpoolController().select(user_api="blas")
        if any(library["num_threads"] != 1 for library in libraries.info()):  # one may have loaded since
            _blas_limits.enter_context(libraries.limit(limits=1))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limits.close()
