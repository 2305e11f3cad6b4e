"""The disk cache of compiled kernels."""

import functools
import inspect
import logging
import pickle
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

from clsi.messages import Message, cause_of
from clsi.storage.cache import cache_folder

# What `_quick_cache` builds on: by class of `numba.core.caching`, each method and its number of arguments.
_PRIVATE = {
    "FunctionCache": {"_load_overload": 3, "_index_key": 3, "_guard_against_spurious_io_errors": 1},
    "IndexDataCacheFile": {"_dump": 2, "_load_data": 2, "_data_path": 2},
}


def cached_kernel(function: Callable[..., Any], options: dict[str, Any], stamp: Callable[[], int]) -> Any:
    """`function`, compiled once for all runs. `stamp` changes with the code that it inlines."""
    compiled = numba.njit(**options)(function)
    if not (_is_familiar() and hasattr(compiled, "_cache")):
        return _with_public_cache(function, options, stamp())
    try:
        compiled._cache = _quick_cache()(function, stamp)
    except RuntimeError:  # neither the install nor the home folder can be written
        return _with_public_cache(function, options, stamp())
    return compiled


@functools.cache
def _is_familiar() -> bool:
    caching = getattr(numba.core, "caching", None)
    for owner, methods in _PRIVATE.items():
        for name, count in methods.items():
            method = getattr(getattr(caching, owner, None), name, None)
            if method is None or len(inspect.signature(method).parameters) != count:
                return False
    return True


@functools.cache
def _quick_cache() -> type:
    from numba.core.caching import FunctionCache, IndexDataCacheFile

    class CheckedFile(IndexDataCacheFile):
        """With a checksum after each pickle, since damaged machine code would crash the process."""

        def _dump(self, value: Any) -> bytes:
            data = super()._dump(value)
            return data + zlib.crc32(data).to_bytes(4)

        def _load_data(self, name: str) -> Any:
            data = Path(self._data_path(name)).read_bytes()
            if zlib.crc32(data[:-4]).to_bytes(4) != data[-4:]:
                raise pickle.UnpicklingError(name)
            return pickle.loads(data)

    class QuickCache(FunctionCache):
        def __init__(self, function: Callable[..., Any], stamp: Callable[[], int]) -> None:
            super().__init__(function)
            self._stamp = stamp
            if type(getattr(self, "_cache_file", None)) is IndexDataCacheFile:
                self._cache_file.__class__ = CheckedFile

        def load_overload(self, signature: Any, context: Any) -> Any:
            """Load without setting up the compiler, which takes a third of the time to score an essay."""
            try:
                with self._guard_against_spurious_io_errors():
                    return self._load_overload(signature, context)
            except Exception:  # unpickling damaged bytes can raise anything
                logging.getLogger(__name__).info(Message("kernels.damaged"))
                self.flush()

        def save_overload(self, signature: Any, compiled: Any) -> None:
            try:
                super().save_overload(signature, compiled)
            except OSError as error:  # a full disk costs time, and need not stop the work
                told = Message("kernels.unsaved", folder=self.cache_path, cause=cause_of(error))
                logging.getLogger(__name__).warning(told)

        def _index_key(self, signature: Any, codegen: Any) -> Any:
            return super()._index_key(signature, codegen), self._stamp()

    return QuickCache


def _with_public_cache(function: Callable[..., Any], options: dict[str, Any], stamp: int) -> Any:
    """`cache=True`, which is slower to load, in a folder that is this kernel's alone."""
    folder = cache_folder() / "numba" / f"{function.__name__}-{stamp:08x}"
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        compiled = numba.njit(cache=True, **options)(function)
    finally:
        numba.config.CACHE_DIR = before

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except (EOFError, pickle.UnpicklingError):
            logging.getLogger(__name__).info(Message("kernels.damaged"))
            shutil.rmtree(folder)
            return compiled(*arguments)

    return call
