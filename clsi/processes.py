"""Long runs in child processes. Much of the work on an essay holds Python's lock, which threads share."""

import functools
import gc
import os
import pickle
import shutil
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message, language
from clsi.storage import container
from clsi.storage.disk import scratch_folder
from clsi.threads import core_count, in_threads

T = TypeVar("T")
R = TypeVar("R")

LONG = 16  # items. With fewer, threads would finish before children had made up for their start
_QUEUED = 3  # items for each child, so that none runs out while this process does one
_AHEAD = 64  # results that may wait for an earlier one, as they do while the children start
_IDLE = 10  # seconds for which a child waits for the next run
_folders: list[Path] = []  # in a child, those that a killed parent would leave behind


def in_workers(work: Callable[[T], R], items: Iterable[T], jobs: int | None) -> Iterator[R]:
    """As `in_threads`, for `work`, items and results that can be pickled. Nothing else comes back."""
    items, workers = iter(items), core_count(jobs)
    first = list(islice(items, LONG if workers > 1 else 0))
    if len(first) == LONG:
        import joblib

        if joblib.effective_n_jobs(workers) > 1:  # some systems allow no children
            yield from _with_children(work, chain(first, items), workers)
            return
    yield from in_threads(work, chain(first, items), jobs)


def _with_children(work: Callable[[T], R], items: Iterator[T], workers: int) -> Iterator[R]:
    """This process is one of the `workers`: it takes an item whenever the children have enough."""
    pending: deque[Future[R]] = deque()
    with scratch_folder() as folder:
        _share(work, folder / "work")
        try:
            for item in items:
                if sum(not one.done() for one in pending) < _QUEUED * (workers - 1):
                    pending.append(_pool(workers - 1)[0].submit(_do, folder, item))
                else:
                    pending.append(Future())
                    pending[-1].set_result(work(item))
                while pending and (pending[0].done() or len(pending) > _AHEAD + _QUEUED * workers):
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            _pool.cache_clear()
            raise ClsiError(Message("common.worker_lost")) from error
        finally:
            for future in pending:
                future.cancel()


@functools.cache
def _pool(workers: int) -> tuple[Executor, Any]:
    """With the end of a pipe that only this process holds. `joblib.Parallel` fails in Chinese folders."""
    from joblib.externals import loky

    watched, held = loky.backend.get_context().Pipe(duplex=False)
    return loky.ProcessPoolExecutor(
        workers, timeout=_IDLE, initializer=follow_parent, initargs=[watched]
    ), held


def _share(work: Callable[[Any], Any], path: Path) -> None:
    """Read-only arrays, such as the LM's, lie beside the pickle, so that all children map one copy."""
    import cloudpickle

    arrays = []

    def is_copied(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().readonly:
            arrays.append(np.frombuffer(buffer.raw(), np.uint8))
        return not buffer.raw().readonly

    pickled = cloudpickle.dumps((work, language()), 5, is_copied)
    container.save(path, "work", [np.frombuffer(pickled, np.uint8), *arrays])


@functools.lru_cache(1)
def _shared(folder: Path) -> Callable[[Any], Any]:
    from threadpoolctl import threadpool_limits

    _folders.append(folder)
    gc.set_threshold(300_000)  # as in a command
    pickled, *arrays = container.load(folder / "work", "work")
    work, os.environ["CLSI_LANG"] = pickle.loads(pickled, buffers=arrays)
    threadpool_limits(1, "blas")
    return work


def _do(folder: Path, item: Any) -> Any:
    return _shared(folder)(item)


def follow_parent(pipe: Any = None) -> None:
    """A parent that is killed cannot stop its child, so the child watches it. Ctrl-C is the parent's."""
    import multiprocessing.connection

    def watch() -> None:
        parent: Any = multiprocessing.parent_process()
        multiprocessing.connection.wait([pipe or parent.sentinel])
        for folder in _folders:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
