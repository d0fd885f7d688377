"""Running a genome on one training pair. A value from outside a loop then has one span, and serves every member."""

import numba

from kernel.breeding.codons import ADDRESSES, ARITY, CALL, KIND, LOOP, MAX_CODONS, MEMBER
from kernel.dsl.piece import Ints
from kernel.dsl.store import span
from kernel.jit import call_address, lean_helper

MAX_MEMBERS, MAX_LOOPS = 64, 2
# The rows of the scratch space: operands; open calls, with the start of their operands; and open loops.
VALUES, CALLS, BASES, MEMBERS, LISTS, SIZES = range(6)
SCRATCH = (SIZES + 1, MAX_CODONS + 1)


@lean_helper
def _enter(arena: Ints, row: Ints, lists: int, depth: int, scratch: Ints) -> bool:
    examples, total = scratch[SIZES, depth - 1], 0
    for example in range(examples):
        total += arena[span(arena, lists, example) + 1]
    if total > MAX_MEMBERS or depth > MAX_LOOPS:
        return False
    scratch[LISTS, depth], scratch[SIZES, depth] = lists, max(total, 1)
    scratch[MEMBERS, depth] = call_address(row[ADDRESSES], (arena, lists, examples, total >= 0), numba.int64)
    return True


@lean_helper
def run(arena: Ints, genome: Ints, start: int, rows: Ints, leaves: Ints, scratch: Ints) -> int:
    """The value of the last subexpression, which begins at `start`. 0 if it is too much work or lacks its loop."""
    top = calls = depth = 0
    scratch[SIZES, 0] = 1
    for at in range(start, genome[0] + 1):
        codon = genome[at]
        if rows[codon, ARITY]:
            scratch[CALLS, calls], scratch[BASES, calls] = codon, top
            calls += 1
            continue
        if rows[codon, KIND] == MEMBER and not depth:
            return 0
        scratch[VALUES, top] = scratch[MEMBERS, depth] if rows[codon, KIND] == MEMBER else leaves[codon]
        top += 1
        while calls:
            codon, base = scratch[CALLS, calls - 1], scratch[BASES, calls - 1]
            arity, kind, a = rows[codon, ARITY], rows[codon, KIND], scratch[VALUES, base]
            if top - base < arity:
                depth += kind == LOOP
                if kind == LOOP and not _enter(arena, rows[codon], a, depth, scratch):
                    return 0
                break
            first, second, third = rows[codon, ADDRESSES], rows[codon, ADDRESSES + 1], rows[codon, ADDRESSES + 2]
            if kind == CALL:
                b, c = scratch[VALUES, base + (arity > 1)], scratch[VALUES, base + 2 * (arity > 2)]
                arguments = (second, third, rows[codon, ADDRESSES + 3], arena, a, b, c, scratch[VALUES, top - 1])
                value = call_address(first, arguments, numba.int64)
            elif kind == LOOP or depth == 1:
                members = (arena, scratch[VALUES, top - 1], scratch[LISTS, depth], scratch[SIZES, depth - 1], third > 0)
                value = call_address(second, members, numba.int64)
                depth -= kind == LOOP
            else:
                return 0
            scratch[VALUES, base], top, calls = value, base + 1, calls - 1
    result: int = scratch[VALUES, 0]
    return result
