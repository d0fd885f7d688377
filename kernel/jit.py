"""Compiling with numba: on first use, for one signature, into a cache keyed on the sources."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from kernel.cache import cache_root

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: F) -> F:
    """Make `function` callable from compiled code. Called from Python it stays the plain function."""
    return cast(F, register_jitable(**_OPTIONS)(function))


@cache
def _sources(module: str) -> frozenset[str]:
    """The source of `module`, and of the modules of this package whose functions or classes it imports."""
    homes = {getattr(item, "__module__", None) for item in vars(sys.modules[module]).values()}
    imported = [home for home in homes if isinstance(home, str) and home.startswith("kernel.") and home != module]
    return frozenset({inspect.getsource(sys.modules[module])}).union(*map(_sources, imported))


class Kernel:
    """A function compiled for one signature. Python calls it, or else other kernels do, by its address."""

    def __init__(self, function: Callable[..., Any], signature: Any, from_python: bool = True) -> None:
        self._function, self._signature, self._from_python = function, signature, from_python
        self._loaded: Any = None

    def load(self) -> Any:
        """Compile, or read the cache."""
        if self._loaded is None:
            # numba misses edits to a callee in another file, and does not key on bounds checking; the name does.
            function = self._function
            key = (sorted(_sources(function.__module__)), str(self._signature), numba.config.BOUNDSCHECK)
            digest = hashlib.sha256(repr(key).encode()).hexdigest()[:12]
            renamed = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
            renamed.__qualname__ = f"{function.__name__}_{digest}"
            elsewhere, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_root() / "numba")
            try:
                options = {"no_cpython_wrapper": not self._from_python, **_OPTIONS}
                self._loaded = numba.njit(self._signature, cache=True, **options)(renamed)
            finally:
                numba.config.CACHE_DIR = elsewhere
        return self._loaded

    @property
    def address(self) -> int:
        (result,) = self.load().overloads.values()
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    def __call__(self, *arguments: Any) -> Any:
        return (self._loaded or self.load())(*arguments)


KERNELS: list[Kernel] = []
"""Everything declared with `compiled`."""


def compiled(signature: str) -> Callable[[F], F]:
    """Turn a function into a `Kernel` with numba's `signature`."""

    def declare(function: F) -> F:
        KERNELS.append(Kernel(function, signature))
        return cast(F, KERNELS[-1])

    return declare


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return numba.int64(numba.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@intrinsic
def equal_bits(_context: Any, _one: Any, _other: Any) -> Any:
    """Compare the 64 bytes at two addresses, one bit for each. LLVM does not find this instruction by itself."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        def load(address: Any) -> Any:
            # llvmlite is dropping typed pointers, and numba 0.60's has no others. A load from a variable needs
            # neither, and LLVM removes the copy.
            block = cgutils.alloca_once(builder, cgutils.ir.VectorType(cgutils.int8_t, 64))
            cgutils.raw_memcpy(builder, block, builder.inttoptr(address, cgutils.voidptr_t), cgutils.intp_t(64), 1)
            return builder.load(block)

        return builder.bitcast(builder.icmp_unsigned("==", *map(load, args)), cgutils.ir.IntType(64))

    return numba.int64(numba.int64, numba.int64), build


@intrinsic
def byte_pointer(_context: Any, _address: Any) -> Any:
    """An integer address as a pointer, for views that need no reference count."""
    pointer = numba.types.CPointer(numba.uint8)

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(pointer))

    return pointer(numba.int64), build


@intrinsic
def call_address(_context: Any, _address: Any, arguments: Any, result_type: Any) -> Any:
    """Call the kernel at `address` with a tuple of `arguments`.

    numba would otherwise copy each callee into its caller and optimise it again, which doubles the compile time.
    """
    result = result_type.instance_type

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        shape = context.call_conv.get_function_type(result, arguments.types)
        target = builder.inttoptr(args[0], shape.as_pointer())  # numba's call reads the signature from this type.
        values = cgutils.unpack_tuple(builder, args[1])
        status, returned = context.call_conv.call_function(builder, target, result, arguments.types, values)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return returned

    return result(numba.int64, arguments, result_type), build
