"""From a function of one example to a compiled loop over all of them."""

import zlib
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numba

from kernel.dsl import store
from kernel.dsl.piece import Ints, Piece, Step
from kernel.dsl.store import (
    DIGEST,
    MEMO,
    MEMO_SLOTS,
    SPAN,
    SPAN_COUNT,
    Run,
    begin,
    copy_words,
    finish,
    mix,
    span,
    stored,
)
from kernel.jit import Kernel, call_address, helper

MAX_ARITY = 4

type Function = Callable[..., Any]


class Codec(NamedTuple):
    """How one kind of argument or result passes between the arena and a primitive."""

    native: Any
    read: Function
    write: Function


_INTS = numba.int64[::1]
_RUN = numba.types.NamedTuple((_INTS, numba.int64, numba.int64), Run)
_PIECE = numba.types.NamedTuple((numba.uint8[:, ::1], numba.int64, numba.int64), Piece)

PIECE = Codec(_PIECE, store.read_piece, store.write_piece)
NUMBER = Codec(numba.int64, store.read_number, store.write_number)
STEP = Codec(numba.types.NamedUniTuple(numba.int64, 2, Step), store.read_step, store.write_step)
RUN = Codec(_RUN, store.read_run, NotImplemented)
PARTS = Codec(_INTS, NotImplemented, store.write_parts)
CHOICE = Codec(_INTS, NotImplemented, store.write_choice)
NUMBERS = Codec(_INTS, NotImplemented, store.write_numbers)


@helper
def _unused(arena: Ints, at: int) -> int:
    return 0


@cache
def _driver(parameters: tuple[Codec, ...], result: Codec) -> Kernel:
    """The loop that all primitives with these codecs share."""
    arity, write, native = len(parameters), result.write, result.native
    readers: list[Function] = [codec.read for codec in parameters] + [_unused] * (MAX_ARITY - arity)
    read_a, read_b, read_c, read_d = readers

    def over_examples(address: int, tag: int, required: int, arena: Ints, a: int, b: int, c: int, d: int) -> int:
        # The memo goes by digests, not indexes, which a `temporary` block hands out again.
        key = mix(mix(tag, arena[a + DIGEST]), arena[b + DIGEST] * (arity > 1))
        key = mix(mix(key, arena[c + DIGEST] * (arity > 2)), arena[d + DIGEST] * (arity > 3))
        slot = MEMO + 2 * (key & (MEMO_SLOTS - 1))
        known = stored(arena, arena[slot + 1]) if arena[slot] == key else 0
        if known:
            return known
        examples = max(arena[a + SPAN_COUNT], arena[b + SPAN_COUNT], arena[c + SPAN_COUNT], arena[d + SPAN_COUNT])
        value, before = begin(arena, examples), (0, 0, 0, 0)
        for example in range(examples):
            p, q = span(arena, a, example), span(arena, b, example)
            r, s = span(arena, c, example), span(arena, d, example)
            at = span(arena, value, example)
            digests = (arena[p + 2], arena[q + 2], arena[r + 2], arena[s + 2])
            if example and digests == before:  # In a loop, whatever does not depend on the member.
                copy_words(arena, at, at - SPAN, SPAN)
                continue
            before = digests
            if not required or (arena[p + 1] and (required == 1 or arena[q + 1] * arena[r + 1] * arena[s + 1])):
                arguments = (read_a(arena, p), read_b(arena, q), read_c(arena, r), read_d(arena, s))
                write(arena, at, p, call_address(address, arguments[:arity], native))
        value = finish(arena, value)
        arena[slot], arena[slot + 1] = key, arena[value + DIGEST]
        return value

    over_examples.__name__ = "_".join(step.__name__ for step in (read_a, read_b, read_c, read_d, write))
    return Kernel(over_examples, "i8(i8, i8, i8, i8[::1], i8, i8, i8, i8)")


@cache
def _body(function: Function, parameters: tuple[Codec, ...], result: Codec) -> Kernel:
    """Cached, since the code at a kernel's address lives only as long as the kernel."""
    return Kernel(function, result.native(*(codec.native for codec in parameters)), from_python=False)


def lift(function: Function, parameters: tuple[Codec, ...], result: Codec, required: int) -> Function:
    """Compile `(arena, a, b, c, d) -> value`.

    In the places that `function` lacks, callers repeat an argument or put a constant number.
    The result is undefined wherever a `required` argument is: none, the first, or all.
    """
    return partial(_driver(parameters, result).load(), *addresses(function, parameters, result, required)[1:])


def addresses(function: Function, parameters: tuple[Codec, ...], result: Codec, required: int) -> tuple[int, ...]:
    """For compiled callers: the address of the loop, and the three arguments that it takes before the arena."""
    tag = zlib.crc32(function.__name__.encode())
    return _driver(parameters, result).address, _body(function, parameters, result).address, tag, required
