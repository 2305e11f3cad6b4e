"""A few workers, and a queue that refuses at once when it is full."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from werkzeug.exceptions import TooManyRequests

from clsi.messages import Message

T = TypeVar("T")

MAX_WAITING = 64  # requests, with those being worked on


class WorkQueue:
    """The same few threads do all the work, so memory does not grow with the number of clients."""

    def __init__(self, workers: int, places: int = MAX_WAITING) -> None:
        self.places = places
        self._free = threading.BoundedSemaphore(places)
        self._workers = ThreadPoolExecutor(workers)

    def run(self, work: Callable[[], T]) -> T:
        if not self._free.acquire(blocking=False):
            raise TooManyRequests(Message("service.busy", most=self.places), retry_after=1)
        try:
            return self._workers.submit(work).result()
        finally:
            self._free.release()
