"""Numba kernels: the hot loops, compiled to machine code."""

import functools
import operator
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from clsi.storage.kernels import cached_kernel

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime there are no reference counts, which would cost more than the search itself.
# In return a kernel cannot allocate: its caller hands it every array.
_OPTIONS = {"no_cfunc_wrapper": True, "nogil": True, "_nrt": False, "error_model": "numpy"}
_INLINED: set[int] = set()

# Numba compiles a function again for each width of integer that it is called with, and its `int` widens none.
wide: Callable[[Any], Any] = np.int64


def kernel(function: F) -> F:
    """Compile a function that Python calls: cached on disk, and run without the GIL."""
    return cached_kernel(function, _OPTIONS, functools.partial(_stamp, function.__module__))


@functools.cache
def _stamp(module: str) -> int:
    """Numba notices a change in a kernel's own file, but not in the files whose functions it inlines."""
    modules = [__name__, module]
    for name in modules:
        imported = {value.__module__ for value in vars(sys.modules[name]).values() if id(value) in _INLINED}
        modules += sorted(imported.difference(modules))
    return zlib.crc32(b"".join(Path(str(sys.modules[name].__file__)).read_bytes() for name in modules))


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
