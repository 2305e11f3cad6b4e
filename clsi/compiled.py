"""Numba kernels, and the threads that run them."""

import functools
import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from clsi.storage.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
R = TypeVar("R")

# Without Numba's runtime there are no reference counts, which would cost more than the search itself.
# In return a kernel cannot allocate: its caller hands it every array.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINED_ELSEWHERE = ("compiled.py", "wfst/arcs.py", "wfst/transducer.py", "scoring/shingles.py")


class _KernelCache(FunctionCache):
    """Numba's disk cache, with two changes. They touch its internals, so setup.cfg bounds its version."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load without first setting up the compiler, which takes a third of the time to score an essay."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba notices a change in a kernel's own file, but not in the files that it inlines."""
        return super()._index_key(signature, codegen), _inlined_sources()


@functools.cache
def _inlined_sources() -> int:
    return zlib.crc32(b"".join((Path(__file__).parent / name).read_bytes() for name in _INLINED_ELSEWHERE))


def kernel(function: F) -> F:
    """Compile a function that Python calls: cached on disk, and run without the GIL."""
    compiled = numba.njit(**_OPTIONS)(function)
    try:
        compiled._cache = _KernelCache(function)
    except RuntimeError:  # neither the install nor the home folder can be written
        numba.config.CACHE_DIR = str(cache_folder() / "numba")
        compiled._cache = _KernelCache(function)
    return compiled


def inlined(function: F) -> F:
    """Compile a function into the kernels that call it."""
    return numba.njit(forceinline=True, **_OPTIONS)(function)


@intrinsic
def prefetch(_typing: Any, array: Any, row: Any) -> Any:
    """In a kernel, `prefetch(array, row)` starts to load a row into the cache, and does not wait for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        view = context.make_array(signature.args[0])(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(view.strides, 0))
        address = builder.gep(builder.bitcast(view.data, cgutils.voidptr_t), [offset])
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        call = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(call, [address, *map(cgutils.int32_t, (0, 3, 1))])  # to read, to keep, as data

    return numba.void(array, numba.int64), generate


def core_count(jobs: int | None) -> int:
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
