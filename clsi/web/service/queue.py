"""A few workers, and a queue that refuses at once when it is full."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from werkzeug.exceptions import TooManyRequests

from clsi.messages import Message

T = TypeVar("T")
R = TypeVar("R")

MAX_WAITING = 64  # requests, with those being worked on
_PATIENCE = 0.02  # seconds: about what a batch costs before its first essay


class WorkQueue:
    """The same few threads do all the work, so memory does not grow with the number of clients."""

    def __init__(self, workers: int, places: int = MAX_WAITING) -> None:
        self.places = places
        self._free = threading.BoundedSemaphore(places)
        self._workers = ThreadPoolExecutor(workers)
        self._waiting: SimpleQueue[tuple[Any, Future[Any]]] = SimpleQueue()
        self._gatherer = ThreadPoolExecutor(1)  # a second would only halve the batches
        self._clients, self._until = (
            0,
            0.0,
        )  # how many there were at the last answer, and when to stop waiting

    def run(self, work: Callable[[], T]) -> T:
        with self._place():
            return self._workers.submit(work).result()

    def run_together(self, work: Callable[[list[T]], list[R]], item: T) -> R:
        """`work([item])[0]`, done in one call with all the other items that wait.

        Every caller must give the same `work`.
        """
        result: Future[R] = Future()
        with self._place():
            self._waiting.put((item, result))
            self._gatherer.submit(self._do_waiting, work)
            return result.result()

    def _do_waiting(self, work: Callable[[list[T]], list[R]]) -> None:
        """Clients that were just answered usually ask again, and are waited for. A lone one never waits."""
        tasks: list[tuple[T, Future[R]]] = []
        with suppress(Empty):
            while True:
                patience = self._until - time.monotonic() if len(tasks) < self._clients else 0
                tasks.append(self._waiting.get(timeout=max(patience, 0)))
        if not tasks:
            return
        outcomes = _outcomes(work, [item for item, _ in tasks])
        self._clients, self._until = len(tasks) + self._waiting.qsize(), time.monotonic() + _PATIENCE
        for (_, future), outcome in zip(tasks, outcomes, strict=True):
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    @contextmanager
    def _place(self) -> Iterator[None]:
        if not self._free.acquire(blocking=False):
            raise TooManyRequests(Message("service.busy", most=self.places), retry_after=1)
        try:
            yield
        finally:
            self._free.release()


def _outcomes(work: Callable[[list[T]], list[R]], items: list[T]) -> Sequence[R | Exception]:
    """Where the work fails, each item is tried alone, so that only the one at fault fails."""
    try:
        return work(items)
    except Exception as error:
        return [error] if len(items) == 1 else [_outcomes(work, [item])[0] for item in items]
