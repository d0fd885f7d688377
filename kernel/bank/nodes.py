"""Millions of expressions as rows of numbers. A node's value is worked out when it is needed, and may be forgotten."""

from collections.abc import Callable

import numba
import numpy as np

from kernel.dsl.arena import Value
from kernel.dsl.lift import MAX_ARITY
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.store import stored
from kernel.jit import call_address, compiled

# A node's columns. Its arguments are earlier nodes, or -1. A leaf has a term instead, and a loop a node of its body's
# own enumeration: SOURCE says which.
SYMBOL, COST, SOURCE, VALUE, ARGUMENTS = range(5)
COLUMNS = ARGUMENTS + MAX_ARITY
NO_SOURCE, _LISTED = -1, -1


@compiled("i8[::1](i8[:, ::1], i8[::1])")
def _unvalued(rows: Ints, wanted: Ints) -> Ints:
    """The `wanted` nodes and those under them that lack a value, each after its arguments."""
    order, count, stack = zeros(min(64 * len(wanted), len(rows))), 0, zeros(256)
    for node in wanted:
        stack[0], depth = node, np.int64(rows[node, VALUE] == 0)
        while depth:
            top, lacking = stack[depth - 1], -1
            for column in range(ARGUMENTS, COLUMNS):
                if rows[top, column] >= 0 and rows[rows[top, column], VALUE] == 0:
                    lacking = rows[top, column]
            if lacking >= 0:
                stack[depth] = lacking
                depth += 1
                continue
            if count == len(order):
                order = np.concatenate((order, order))
            order[count], rows[top, VALUE] = top, _LISTED
            count, depth = count + 1, depth - 1
    return order[:count]


@compiled("i8(i8[::1], i8[:, ::1], i8[::1], i8, i8[:, ::1])")
def _run(arena: Ints, rows: Ints, order: Ints, start: int, addresses: Ints) -> int:
    """Give values to the nodes of `order` from `start` on, up to the first that only Python can run."""
    for at in range(start, len(order)):
        node = rows[order[at]]
        loop, body, tag, required = addresses[node[SYMBOL]]
        if node[SOURCE] != NO_SOURCE or not loop:
            return at
        a = rows[node[ARGUMENTS], VALUE]
        b = rows[node[ARGUMENTS + 1], VALUE] if node[ARGUMENTS + 1] >= 0 else a
        c = rows[node[ARGUMENTS + 2], VALUE] if node[ARGUMENTS + 2] >= 0 else a
        d = rows[node[ARGUMENTS + 3], VALUE] if node[ARGUMENTS + 3] >= 0 else a
        node[VALUE] = call_address(loop, (body, tag, required, arena, a, b, c, d), numba.int64)
    return len(order)


@compiled("i8[::1](i8[::1], i8[::1])")
def recalled(arena: Ints, digests: Ints) -> Ints:
    """The value with each digest, or 0 where the arena has it no longer."""
    values = zeros(len(digests))
    for at in range(len(digests)):
        values[at] = stored(arena, digests[at])
    return values


class Nodes:
    def __init__(self, addresses: Ints) -> None:
        """`addresses` has, for each symbol, how compiled code calls it, or zeros."""
        self._addresses, self._rows, self.count = addresses, np.empty((256, COLUMNS), np.int64), 0

    @property
    def rows(self) -> Ints:
        return self._rows[: self.count]

    def append(self, rows: Ints) -> Ints:
        """Returns the new nodes."""
        start, self.count = self.count, self.count + len(rows)
        if self.count > len(self._rows):
            self._rows = np.concatenate(
                [self._rows[:start], np.empty((self.count // 2 + len(rows), COLUMNS), np.int64)]
            )
        self._rows[start : self.count] = rows
        return np.arange(start, self.count)

    def forget_values(self) -> None:
        self.rows[:, VALUE] = 0

    def values(self, arena: Ints, nodes: Ints, interpret: Callable[[list[int]], Value]) -> Ints:
        """`interpret` gives the value of a row that compiled code cannot run."""
        rows = self.rows
        order, at = _unvalued(rows, nodes), 0
        while (at := _run(arena, rows, order, at, self._addresses)) < len(order):
            rows[order[at], VALUE] = interpret(rows[order[at]].tolist())
            at += 1
        return rows[nodes, VALUE]
