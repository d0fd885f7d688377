"""Reading a genome: where each subexpression ends, which place it fills, and what the whole costs."""

from kernel.bank.waves import BIT
from kernel.breeding.arrays import Tables
from kernel.breeding.codons import ARITY, KIND, LOOP, OWN_COST, PLACES, SYMBOL
from kernel.dsl.piece import Ints
from kernel.dsl.store import mix
from kernel.jit import lean_helper

# The rows of an outline, which has a column for each codon of its genome.
ENDS, FILLS, DIGESTS = range(3)
REPEAT_COST = 5 * BIT // 2
"""Of a call that the genome has already."""


@lean_helper
def place_of(rows: Ints, codon: int, slot: int, in_loop: int) -> int:
    place: int = rows[codon, PLACES] + 2 * slot + (in_loop | (rows[codon, KIND] == LOOP and slot == 1))
    return place


@lean_helper
def read_outline(genome: Ints, rows: Ints, root: int, outline: Ints) -> None:
    for at in range(genome[0], 0, -1):
        end, digest = at + 1, mix(5, genome[at])
        for _ in range(rows[genome[at], ARITY]):
            end, digest = outline[ENDS, end], mix(digest, outline[DIGESTS, end])
        outline[ENDS, at], outline[DIGESTS, at] = end, digest
    outline[FILLS, 1] = root
    for at in range(1, genome[0] + 1):
        argument = at + 1
        for slot in range(rows[genome[at], ARITY]):
            outline[FILLS, argument] = place_of(rows, genome[at], slot, outline[FILLS, at] & 1)
            argument = outline[ENDS, argument]


@lean_helper
def cost_of(genome: Ints, grammar: Tables, outline: Ints) -> int:
    """By the prior, in units of `BIT`."""
    rows, costs, total, at = grammar.rows, grammar.costs, 0, 1
    while at <= genome[0]:
        own, repeated = costs[outline[FILLS, at], rows[genome[at], SYMBOL]] + rows[genome[at], OWN_COST], False
        for earlier in range(1, at if rows[genome[at], ARITY] else 0):
            repeated |= outline[DIGESTS, earlier] == outline[DIGESTS, at]
        total += REPEAT_COST + own // 3 if repeated else own
        at = outline[ENDS, at] if repeated else at + 1
    return total
