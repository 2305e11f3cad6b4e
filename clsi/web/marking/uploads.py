"""Uploads that are being read, or wait for her word.

Each is read in a child process, so that no file can take the server down. If the child dies or hangs, the
file that it was reading is set down as unreadable, and a new child reads the others.
"""

import logging
import multiprocessing
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from clsi.errors import ClsiError
from clsi.messages import Message
from clsi.processes import follow_parent
from clsi.web.book.assignments import Particulars
from clsi.web.book.file import Gone
from clsi.web.marking.reading import Delivery, File, Step, read_files

MAX_MEGABYTES = 1_000  # in one upload: a class's photographs, of two or three pages each
MAX_FILES = 1_000
MOST_WAITING = 10  # uploads; the oldest then gives way
PATIENCE = 300  # seconds that one step of reading may take

Reader = Callable[[Sequence[File], Callable[[Step], object]], Delivery]


@dataclass
class Upload:
    """Where it is to go is an `assignment`, or a class and the `particulars` of a new one."""

    particulars: Particulars | None = None
    assignment: int | None = None
    class_name: str | None = None  # None until she has said
    is_asked: bool = True  # whether the page asks where it is to go
    step: Step | None = None
    delivery: Delivery | None = None
    failure: str | None = None
    is_dropped: bool = False
    is_read: threading.Event = field(default_factory=threading.Event)


class Uploads:
    def __init__(self, reader: Reader = read_files) -> None:
        self.reader = reader
        self.waiting: dict[str, Upload] = {}  # by a name that is never used twice
        self._turns = threading.Semaphore(2)  # children at once

    def add(self, upload: Upload, files: Sequence[File] = ()) -> str:
        for name in list(self.waiting)[: -MOST_WAITING + 1]:
            self.drop(name)
        self.waiting[name := secrets.token_hex(8)] = upload
        if not upload.delivery:
            threading.Thread(target=self.read, args=[upload, files], daemon=True).start()
        return name

    def get(self, name: str) -> Upload:
        if upload := self.waiting.get(name):
            return upload
        raise Gone(Message("upload.gone"))

    def drop(self, name: str) -> None:
        if upload := self.waiting.pop(name, None):
            upload.is_dropped = True

    def close(self) -> None:
        for name in list(self.waiting):
            self.drop(name)

    def states(self) -> list[Any]:
        waiting = list(self.waiting.items())
        return [(name, one.step, one.class_name, bool(one.delivery), one.failure) for name, one in waiting]

    def read(self, upload: Upload, files: Sequence[File]) -> None:
        """It leaves a `delivery` or a `failure`."""
        try:
            with self._turns:
                upload.delivery = self._read(upload, list(files))
        except Exception as error:  # the page must not wait for ever
            is_ours = isinstance(error, ClsiError)
            upload.failure = error.args[0] if is_ours else Message("mark.fault", cause=repr(error))
        upload.is_read.set()

    def _read(self, upload: Upload, files: list[File]) -> Delivery:
        while True:
            upload.step = None
            outcome, step = self._in_child(upload, files), upload.step
            if isinstance(outcome, Delivery):
                return outcome
            if isinstance(outcome, ClsiError):
                raise outcome
            if upload.is_dropped or not step or step.file is None or files[step.file].is_fatal:
                raise ClsiError(outcome or Message("mark.worker_lost"))
            files[step.file] = files[step.file]._replace(is_fatal=True, content=b"")

    def _in_child(self, upload: Upload, files: list[File]) -> Delivery | ClsiError | Message | None:
        """A message is a fault of clsi's own. None is a child that died or hung."""
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        child = context.Process(target=_child, args=[self.reader, theirs])
        child.start()
        theirs.close()
        try:
            for file in (*files, None):  # one by one, since each is copied on its way
                ours.send(file)
            waited = 0
            while waited < PATIENCE and not upload.is_dropped:
                if not ours.poll(1):
                    waited += upload.step is not None  # a slow start is no fault of a file
                elif isinstance(news := ours.recv(), Step):
                    upload.step, waited = news, 0
                else:
                    return news
        except (EOFError, OSError):
            pass
        finally:
            child.kill()
            child.join()
            ours.close()
        return None


def _child(reader: Reader, pipe: Connection) -> None:
    follow_parent()
    logging.getLogger("clsi").setLevel(logging.INFO)
    logging.getLogger("clsi").addHandler(logging.NullHandler())
    try:
        pipe.send(reader(list(iter(pipe.recv, None)), pipe.send))
    except ClsiError as error:
        pipe.send(ClsiError(error.args[0]))
    except Exception as error:
        pipe.send(Message("mark.fault", cause=repr(error)))
