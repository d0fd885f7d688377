"""Compiling with numba: on first use, for one signature, into a cache keyed on the sources."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache, cached_property, reduce
from types import FunctionType
from typing import Any, cast

import numba
from numba.core import cgutils
from numba.core.sigutils import normalize_signature
from numba.extending import intrinsic, register_jitable

from kernel.cache import cache_root

LANES = 32
_WORD = cgutils.ir.IntType(64)
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def helper[F: Callable[..., Any]](function: F) -> F:
    """Make `function` callable from compiled code. Called from Python it stays the plain function."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def lean_helper[F: Callable[..., Any]](function: F) -> F:
    """A `helper` that neither makes an array nor returns one that it was given. What it calls must not either.

    numba then counts no references in it. Each count is an atomic instruction, dearer than most such functions.
    """
    return cast(F, register_jitable(_nrt=False, **_OPTIONS)(function))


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

    @cached_property
    def address(self) -> int:
        (result,) = self.load().overloads.values()
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    def __call__(self, *arguments: Any) -> Any:
        return (self._loaded or self.load())(*arguments)


KERNELS: list[Kernel] = []
"""Everything declared with `compiled`."""


def record(fields: type[tuple]) -> Any:
    """numba's type for a named tuple whose fields are `Annotated` with theirs.

    A kernel takes no plain tuple of arrays: numba 0.60 tells long ones apart only by their ends.
    """
    kinds = [normalize_signature(f"({each.__metadata__[0]},)")[0][0] for each in fields.__annotations__.values()]
    return numba.types.BaseTuple.from_types(kinds, fields)


def compiled[F: Callable[..., Any]](signature: str | tuple) -> Callable[[F], F]:
    """Turn a function into a `Kernel` with numba's `signature`, or with these types of argument."""

    def declare(function: F) -> F:
        KERNELS.append(Kernel(function, signature))
        return cast(F, KERNELS[-1])

    return declare


@intrinsic
def popcount(_context: Any, _word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return numba.int64(numba.int64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


def _load(builder: Any, address: Any, kind: Any, size: int) -> Any:
    # llvmlite is dropping typed pointers, and numba 0.60's has no others. A load from a variable needs neither, nor
    # an aligned address, and LLVM removes the copy.
    block = cgutils.alloca_once(builder, kind)
    cgutils.raw_memcpy(builder, block, builder.inttoptr(address, cgutils.voidptr_t), cgutils.intp_t(size), 1)
    return builder.load(block)


def _store(builder: Any, address: Any, value: Any, size: int) -> None:
    block = cgutils.alloca_once_value(builder, value)
    cgutils.raw_memcpy(builder, builder.inttoptr(address, cgutils.voidptr_t), block, cgutils.intp_t(size), 1)


@intrinsic
def word_at(_context: Any, _address: Any) -> Any:
    """The 8 bytes at any address."""
    return numba.int64(numba.int64), lambda _context, builder, _signature, args: _load(builder, args[0], _WORD, 8)


@intrinsic
def put_word(_context: Any, _address: Any, _word: Any) -> Any:
    """Write 8 bytes at any address."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        _store(builder, args[0], args[1], 8)
        return context.get_dummy_value()

    return numba.none(numba.int64, numba.int64), build


@intrinsic
def equal_bits(_context: Any, _one: Any, _other: Any) -> Any:
    """Compare the 64 bytes at two addresses, one bit for each. LLVM does not find this instruction by itself."""

    def build(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        one, other = (_load(builder, address, cgutils.ir.VectorType(cgutils.int8_t, 64), 64) for address in args)
        return builder.bitcast(builder.icmp_unsigned("==", one, other), _WORD)

    return numba.int64(numba.int64, numba.int64), build


@intrinsic
def count_lanes(_context: Any, _table: Any, _masks: Any, _length: Any, _counts: Any) -> Any:
    """Count set bits down the `LANES` columns of a table of words, with the sums in registers.

    At `masks` stand `length` pairs of words: the offset of a row in bytes, and the bits of it that count. The sums go
    to `counts` as `int32`. All but `length` are addresses.
    """

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        (table, masks, length, counts), ir = args, cgutils.ir
        row, narrow = ir.VectorType(_WORD, LANES), ir.VectorType(cgutils.int32_t, LANES)
        count = cgutils.get_or_insert_function(builder.module, ir.FunctionType(row, [row]), f"llvm.ctpop.v{LANES}i64")
        sums = cgutils.alloca_once_value(builder, row(None))
        with cgutils.for_range(builder, length) as loop:
            pair = builder.add(masks, builder.mul(loop.index, _WORD(16)))
            offset, mask = (_load(builder, builder.add(pair, _WORD(at)), _WORD, 8) for at in (0, 8))
            first = builder.insert_element(row(None), mask, cgutils.int32_t(0))
            spread = builder.shuffle_vector(first, first, narrow(None))
            masked = builder.and_(spread, _load(builder, builder.add(table, offset), row, 8 * LANES))
            builder.store(builder.add(builder.load(sums), builder.call(count, [masked])), sums)
        _store(builder, counts, builder.trunc(builder.load(sums), narrow), 4 * LANES)
        return context.get_dummy_value()

    return numba.none(numba.int64, numba.int64, numba.int64, numba.int64), build


_GRID, _WORDS = numba.uint8[:, ::1], numba.int64[::1]


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any], owner: Any) -> Any:
    array, size = context.make_array(kind)(context, builder), cgutils.intp_t(kind.dtype.bitwidth // 8)
    strides = [*(builder.mul(size, width) for width in shape[1:]), size]
    data = builder.bitcast(data, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=owner)
    return array._getvalue()


def _filled(context: Any, builder: Any, kind: Any, shape: list[Any], byte: Any) -> Any:
    """`np.empty` takes several atomic instructions, which is most of what a primitive spends on a small piece."""
    size = reduce(builder.mul, shape, cgutils.intp_t(kind.dtype.bitwidth // 8))
    owner = context.nrt.meminfo_alloc(builder, size)
    data = context.nrt.meminfo_data(builder, owner)
    cgutils.memset(builder, data, size, byte)
    return _array(context, builder, kind, data, shape, owner)


@intrinsic
def new_grid(_context: Any, _height: Any, _width: Any, _byte: Any) -> Any:
    """An array that is filled with one byte."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _filled(context, builder, _GRID, list(args[:2]), builder.trunc(args[2], cgutils.int8_t))

    return _GRID(numba.int64, numba.int64, numba.int64), build


@intrinsic
def new_words(_context: Any, _count: Any) -> Any:
    """An array of so many zeros."""
    return _WORDS(numba.int64), lambda context, builder, _signature, args: _filled(context, builder, _WORDS, [*args], 0)


@intrinsic
def grid_at(_context: Any, _address: Any, _height: Any, _width: Any) -> Any:
    """The bytes at an address as an array, which needs no reference count. A `lean_helper` cannot call `carray`."""

    def build(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _array(context, builder, _GRID, builder.inttoptr(args[0], cgutils.voidptr_t), list(args[1:]), None)

    return _GRID(numba.int64, numba.int64, numba.int64), build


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
