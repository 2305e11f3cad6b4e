"""A few workers, and a queue that refuses at once when it is full."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue
from typing import Any, TypeVar

from werkzeug.exceptions import TooManyRequests

from clsi.messages import Message

T = TypeVar("T")
R = TypeVar("R")

MAX_WAITING = 64  # requests, with those being worked on


class WorkQueue:
    """The same few threads do all the work, so memory does not grow with the number of clients."""

    def __init__(self, workers: int, places: int = MAX_WAITING) -> None:
        self.places = places
        self._free = threading.BoundedSemaphore(places)
        self._workers = ThreadPoolExecutor(workers)
        self._waiting: SimpleQueue[tuple[Any, Future[Any]]] = SimpleQueue()
        self._gatherer = ThreadPoolExecutor(1)  # a second would only halve the batches

    def run(self, work: Callable[[], T]) -> T:
        with self._place():
            return self._workers.submit(work).result()

    def run_together(self, work: Callable[[list[T]], list[R]], item: T) -> R:
        """`work([item])[0]`, done in one call with all the other items that wait. None waits for company.

        Every caller must give the same `work`.
        """
        result: Future[R] = Future()
        with self._place():
            self._waiting.put((item, result))
            self._gatherer.submit(
                lambda: _do(work, [self._waiting.get() for _ in range(self._waiting.qsize())])
            )
            return result.result()

    @contextmanager
    def _place(self) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            raise TooManyRequests(Message("service.busy", most=self.places), retry_after=1)
        try:
            yield
        finally:
            self._free.release()


def _do(work: Callable[[list[T]], list[R]], tasks: list[tuple[T, Future[R]]]) -> None:
    """Where the work fails, each item is tried alone, so that only the one at fault fails."""
    try:
        results = work([item for item, _ in tasks])
    except Exception as error:
        if len(tasks) == 1:
            tasks[0][1].set_exception(error)
            return
        for task in tasks:
            _do(work, [task])
    else:
        for (_, future), result in zip(tasks, results, strict=True):
            future.set_result(result)
