"""The machine's work, kept in a child process so that no page waits for Python's lock."""

import importlib
import logging
import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import Any

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.processes import follow_parent
from clsi.web.book.file import Book, Gone
from clsi.web.book.suggestions import revision

_log = logging.getLogger(__name__)


class Background:
    """What is still to do can be read from the book, so nothing is lost when either process dies."""

    def __init__(self, book: Book, lm: Path | None, encoder: str | None = None) -> None:
        self.book, self.lm, self.encoder = book, lm, encoder
        self._rereading = bool(encoder)  # whether any essay may be waiting for the encoder
        self.failures: dict[int, str] = {}  # by assignment
        self._wanted: dict[int, None] = {}  # assignments, the most urgent last
        self._changed = threading.Condition()
        self._pool: ProcessPoolExecutor | None = None
        self._closed = False
        threading.Thread(target=self._work, daemon=True).start()

    def catch_up(self, assignment: int) -> None:
        """Soon. Any number of calls during a fit lead to one more."""
        with self._changed:
            self.failures.pop(assignment, None)
            self._wanted.pop(assignment, None)
            self._wanted[assignment] = None
            self._changed.notify()

    def model_file(self, assignment: int) -> bytes:
        return self._run("learning.model_file", assignment, self.lm)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        for child in multiprocessing.active_children():
            child.kill()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            with self.book.reading() as db:
                revision(db)  # a read undoes what the child left half written, so the file can be copied

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted or self._rereading or self._closed)
                if self._closed:
                    return
                assignment = self._wanted.popitem()[0] if self._wanted else None
            try:
                with suppress(Gone):
                    self._take_turn(assignment)
            except Exception as error:  # whatever went wrong, she can go on marking, and is told why
                cause = error.args[0] if isinstance(error, ClsiError) else repr(error)
                if assignment is None:
                    failure, self._rereading = Message("check.encoder_failed", cause=cause), False
                else:
                    failure = self.failures[assignment] = Message("mark.machine_failed", cause=cause)
                if not self._closed:
                    _log.warning(failure)

    def _take_turn(self, assignment: int | None) -> None:
        """The encoder's turn comes when no assignment is waiting."""
        if assignment is None:
            self._rereading = self._run("rereading.reread", self.lm, self.encoder)
        else:
            self._run("learning.catch_up", assignment, self.lm)
            self._rereading = bool(self.encoder)

    def _run(self, job: str, *arguments: Any) -> Any:
        try:
            with self._changed:
                if self._closed:
                    raise BrokenProcessPool
                self._pool = self._pool or ProcessPoolExecutor(
                    1, multiprocessing.get_context("spawn"), _begin
                )
                result = self._pool.submit(_do, job, self.book, *arguments)
            return result.result()
        except BrokenProcessPool as error:
            self._pool = None
            raise ClsiError(Message("mark.worker_lost")) from error


def _begin() -> None:
    follow_parent()
    logging.getLogger("clsi").addHandler(logging.NullHandler())  # a fit's notices speak of flags and columns


def _do(job: str, *arguments: Any) -> Any:
    module, function = job.split(".")  # by name, so that only the child loads the models
    return getattr(importlib.import_module(f"clsi.web.marking.{module}"), function)(*arguments)
