"""Numba kernels: the hot loops, compiled to machine code."""

import functools
import importlib
import logging
import operator
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from clsi.messages import Message, cause_of
from clsi.storage.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime there are no reference counts, which would cost more than the search itself.
# In return a kernel cannot allocate: its caller hands it every array.
_OPTIONS = {"no_cfunc_wrapper": True, "nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINED: set[int] = set()
_log = logging.getLogger(__name__)

# Numba compiles a function again for each width of integer that it is called with, and its `int` widens none.
wide: Callable[[Any], Any] = np.int64


def kernel(function: F) -> F:
    """Compile a function that Python calls: cached on disk, and run without the GIL."""
    function.__qualname__ += f"_{_stamp(function.__module__):08x}"  # Numba names its cache files after this
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the install nor the home folder can be written
        numba.config.CACHE_DIR = str(cache_folder() / "numba")
        compiled = numba.njit(cache=True, **_OPTIONS)(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        _spare_scipy()
        try:
            return compiled(*arguments)
        except (EOFError, pickle.UnpicklingError):
            _log.info(Message("kernels.damaged"))
            compiled.recompile()
        except OSError as error:  # it is compiled, but the disk has no room for it
            _log.warning(Message("kernels.unsaved", folder=compiled.stats.cache_path, cause=cause_of(error)))
        return compiled(*arguments)

    return cast(F, call)


@functools.cache
def _spare_scipy() -> None:
    """Numba spends a tenth of a second importing SciPy's BLAS, only to learn that it is installed."""
    from numba.np import linalg

    check, linalg.ensure_blas = linalg.ensure_blas, lambda: None
    importlib.import_module("numba.np.arraymath")
    linalg.ensure_blas = check


@functools.cache
def _stamp(module: str) -> int:
    """Numba notices a change in a kernel's own file, but not in the functions and numbers that it imports."""
    modules, parts = [__name__, module], []
    for name in modules:
        values = vars(sys.modules[name]).values()
        modules += sorted({value.__module__ for value in values if id(value) in _INLINED}.difference(modules))
        numbers = [value for value in values if isinstance(value, int | float)]
        parts += [Path(str(sys.modules[name].__file__)).read_bytes(), repr(numbers).encode()]
    return zlib.crc32(b"".join(parts))


def inlined(function: F) -> F:
    """Compile a function into the kernels that call it. Python gets no entry, which is slow to compile."""
    _INLINED.add(id(function))
    return register_jitable(forceinline=True, **_OPTIONS)(function)


@intrinsic
def at(_typing: Any, array: Any, index: Any) -> Any:
    """In a kernel, `array[index]` with no test for a negative index: a third of a hot loop's instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_function(operator.getitem, array.dtype(array, numba.uintp))(builder, arguments)

    return array.dtype(array, numba.intp), generate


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
