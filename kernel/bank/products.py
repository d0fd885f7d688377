"""A primitive applied to every combination of its arguments' entries."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numba
import numpy as np

from kernel.bank.duplicates import best_of_each
from kernel.bank.entries import Charge, Entries
from kernel.dsl.arena import Arena
from kernel.dsl.lift import MAX_ARITY
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.registry import Primitive
from kernel.dsl.terms import Term
from kernel.jit import call_address, compiled
from kernel.prior import costs

BATCH = 64
"""The budget is charged after so many applications."""
VALUE, BITS, COMBINATION = range(3)
_ABSENT = [np.zeros((1, 2), np.int64)] * MAX_ARITY
"""For the arguments that a primitive lacks."""
_UNCOMPILED = (0, 0, 0, 0)


@compiled("i8(i8[::1], i8, i8, i8, i8, i8[:, ::1], i8[:, ::1], i8[:, ::1], i8[:, ::1], i8, i8, i8[:, ::1], i8)")
def _combine(
    arena: Ints, loop: int, body: int, tag: int, required: int, a: Ints, b: Ints, c: Ints, d: Ints,
    own_bits: int, undefined: int, rows: Ints, start: int,
) -> int:  # fmt: skip
    """Fill a batch of `rows`. After the last, move the best for each defined value to the front, and count them."""
    for at in range(start, min(start + BATCH, len(rows))):
        rest, n = divmod(at, len(d))
        rest, k = divmod(rest, len(c))
        i, j = divmod(rest, len(b))
        rows[at, BITS] = own_bits + a[i, BITS] + b[j, BITS] + c[k, BITS] + d[n, BITS]
        if loop:
            first = a[i, VALUE]
            values = (first, b[j, VALUE] or first, c[k, VALUE] or first, d[n, VALUE] or first)
            rows[at, VALUE] = call_address(loop, (body, tag, required, arena, *values), numba.int64)
    if start + BATCH < len(rows):
        return 0
    keys, bits, found = zeros(len(rows)), zeros(len(rows)), 0
    for at in range(len(rows)):
        keys[at], bits[at] = rows[at, VALUE], rows[at, BITS]
    for at in best_of_each(keys, bits):
        rows[found, VALUE], rows[found, BITS], rows[found, COMBINATION] = keys[at], bits[at], at
        found += keys[at] != undefined
    return found


@cache
def addresses(primitive: Primitive) -> tuple[int, int, int, int]:
    """Those by which compiled code calls it, or zeros."""
    return primitive.addresses() if primitive.addresses else _UNCOMPILED  # type: ignore[return-value]


def applied(arena: Arena, primitive: Primitive, arguments: Sequence[Entries], charge: Charge) -> Entries:
    """The shortest entry for each defined value, in the order of first appearance."""
    a, b, c, d, *_ = [each.rows for each in arguments] + _ABSENT
    total, where, own_bits = len(a) * len(b) * len(c) * len(d), addresses(primitive), costs.symbol_bits(primitive.name)
    rows, found = np.empty((total, 3), np.int64), 0
    if where is _UNCOMPILED:
        for at, values in enumerate(product(*[each.values.tolist() for each in arguments])):
            rows[at, VALUE] = primitive(arena.words, *values)
            charge(0)
    for start in range(0, total, BATCH):
        found = _combine(arena.words, *where, a, b, c, d, own_bits, arena.undefined, rows, start)
        charge(min(total - start, BATCH))

    def build(index: int) -> Term:
        rest, terms = int(rows[index, COMBINATION]), []
        for each in reversed(arguments):
            rest, at = divmod(rest, len(each.rows))
            terms.append(each.term(at))
        return Term(primitive.name, tuple(terms[::-1]))

    return Entries(rows[:found], build)
