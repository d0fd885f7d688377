"""The compiled inner loop: make offspring, and run each on pair after pair for as long as it keeps up with its mother."""

import numpy as np

from kernel.bank.waves import BIT
from kernel.borrowing import borrowed
from kernel.breeding.credit import TALLY, credit
from kernel.breeding.genomes import DIGESTS, cost_of, read_outline
from kernel.breeding.grammar import ARITY, IMPOSSIBLE, MAX_CODONS
from kernel.breeding.mutation import Floats, derive, mutate, open_place
from kernel.breeding.running import SCRATCH, run
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.store import DIGEST, TOP, mix, span
from kernel.evolution.genome import below
from kernel.fit.bitsets import Rows
from kernel.jit import compiled, helper

# The columns of a brood's plan. A mother of -1 asks for individuals drawn afresh.
MOTHER, FATHER, PAIR, OFFSPRING = range(4)
TWICE_PERCENT = 15
"""Of the offspring, that mutate a second time."""
SEEN_SLOTS = 1 << 17
LEAST_CREDIT = 0.02
SURE, RIVAL_COST = 0.85, 6 * BIT
"""Above this credit, an offspring that does just as its mother does may be so much longer: it may guess otherwise."""
WORDS_PER_EVALUATION, CODONS_PER_EVALUATION = 60, 20

_GRAMMAR = "Tuple((i8[:, ::1], i8[:, ::1], f8[:, ::1], i8[::1], i8[:, ::1], i8[::1]))"
_CASES = "Tuple((i8[::1], i8[:, ::1], i8[:, ::1], u1[:, ::1], i8[::1]))"
"""The arena; each leaf's value on each pair; the pairs' frames and planes; the root's place, and `place(grid, `."""
_ROOM = "Tuple((i8[::1], i8[::1], i8[:, ::1], i8[:, :, ::1], i8[::1], i8[:, ::1], i8[:, :, ::1]))"
_INDIVIDUALS = "i8[:, ::1], f8[:, ::1], i8[::1], i8[::1]"


def room(seed: int) -> tuple[Ints, ...]:
    """What `breed` works in: the genomes that it has met, the state of its generator, and scratch space."""
    shapes = (SCRATCH, TALLY, MAX_CODONS + 1, (4, MAX_CODONS + 1), (4, 3, MAX_CODONS + 2))
    return zeros(SEEN_SLOTS), np.array([seed], np.int64), *(np.zeros(shape, np.int64) for shape in shapes)


@helper
def _value(genome: Ints, pair: int, rows: Ints, cases: tuple, scratch: Ints) -> int:
    """The pieces that an individual places on the canvas are judged one by one."""
    arena, leaves, _, _, root = cases
    start = 3 if genome[1] == root[1] and genome[2] == root[2] else 1
    return run(arena, genome, start, rows, leaves[pair], scratch)


@helper
def _on_tests(genome: Ints, rows: Ints, cases: tuple, scratch: Ints) -> int:
    """A digest of what an individual gives on the test inputs, or 0 if it gives nothing on one."""
    arena, digest = cases[0], 1
    for test in range(len(cases[2]), len(cases[1])):
        value = _value(genome, test, rows, cases, scratch)
        if not value or not arena[span(arena, value, 0) + 1]:
            return 0
        digest = mix(digest, arena[value + DIGEST])
    return digest


@compiled(f"void({_INDIVIDUALS}, {_GRAMMAR}, {_CASES})")
def judge(genomes: Ints, credits: Floats, costs: Ints, guesses: Ints, grammar: tuple, cases: tuple) -> None:
    """Fill in the `credits` and `costs` of the `genomes`."""
    (arena, _, frames, planes, root), rows = cases, grammar[0]
    scratch, tally, outline = np.zeros(SCRATCH, np.int64), np.zeros(TALLY, np.int64), np.zeros((3, 65), np.int64)
    for index in range(len(genomes)):
        read_outline(genomes[index], rows, root[0], outline)
        costs[index] = cost_of(genomes[index], rows, grammar[1], outline)
        guesses[index] = _on_tests(genomes[index], rows, cases, scratch) if costs[index] < IMPOSSIBLE else 0
        for pair in range(len(frames)):
            value = _value(genomes[index], pair, rows, cases, scratch) if guesses[index] else 0
            credits[index, pair] = credit(arena, value, frames[pair], planes, tally) if value else 0.0


@helper
def _is_new(seen: Ints, key: int) -> bool:
    slot = key >> 8 & (len(seen) - 1)
    new: bool = seen[slot] != key
    seen[slot] = key
    return new


@compiled(f"UniTuple(i8, 3)({_INDIVIDUALS}, i8, i8[:, ::1], f8[:, ::1], {_GRAMMAR}, {_CASES}, {_ROOM})")
def breed(
    genomes: Ints,
    credits: Floats,
    costs: Ints,
    guesses: Ints,
    count: int,
    plan: Ints,
    bars: Floats,
    grammar: tuple,
    cases: tuple,
    room: tuple,
) -> tuple[int, int, int]:
    """Add, after the first `count` individuals, the offspring that reach their brood's `bars` over the pairs so far.

    The last row of `bars` has, for each pair, a credit that is worth keeping whatever the others give.
    Returns the new count, the individuals that were run, and the work.
    """
    genomes, credits, costs, guesses, grammar, cases = borrowed((genomes, credits, costs, guesses, grammar, cases))
    (arena, _, frames, planes, root), rows, pairs = cases, grammar[0], credits.shape[1]
    seen, random, scratch, tally, part, parents, outlines = borrowed(room)
    top, codons, tried = arena[TOP], 0, 0
    for brood in range(len(plan)):
        mother, first, own_digest = plan[brood, MOTHER], plan[brood, PAIR], 0
        for which in range(4 * (mother >= 0)):
            for at in range(MAX_CODONS + 1):
                parents[which, at] = genomes[plan[brood, which & 1], at]
            read_outline(parents[which], rows, root[0], outlines[which])
        if mother >= 0:
            own_digest = arena[_value(parents[0], first, rows, cases, scratch) + DIGEST]
        for _ in range(plan[brood, OFFSPRING]):
            if count == len(genomes) or 2 * (arena[TOP] - top) > len(arena) - arena[TOP]:
                break
            child = genomes[count]
            if mother < 0:
                child[0], child[1] = 1, open_place(root[0], 0, 0)
                if below(random, 100) < root[4]:
                    child[0], child[1], child[2], child[3] = 5, root[1], root[2], root[3]
                    child[4], child[5] = open_place(root[5], 0, 0), open_place(root[6], 0, 1)
                made = derive(child, parents[:0], outlines, part, grammar, random)
            else:
                twice = below(random, 100) < TWICE_PERCENT
                made = mutate(parents[2] if twice else child, parents, outlines, part, grammar, random)
                if made and twice:
                    read_outline(parents[2], rows, root[0], outlines[2])
                    made = mutate(child, parents[2:], outlines[2:], part, grammar, random)
            codons += 20
            if not made or not rows[child[1], ARITY]:
                continue
            read_outline(child, rows, root[0], outlines[2])
            if not _is_new(seen, mix(outlines[2, DIGESTS, 1], first)):
                continue
            costs[count], lead, tried, kept = cost_of(child, rows, grammar[1], outlines[2]), 0.0, tried + 1, False
            for step in range(pairs if costs[count] < IMPOSSIBLE else 0):
                pair = (first + step) % pairs
                value, codons = _value(child, pair, rows, cases, scratch), codons + child[0]
                same = not step and arena[value + DIGEST] == own_digest
                if not value or (same and costs[count] >= costs[mother] + RIVAL_COST * (credits[mother, pair] > SURE)):
                    break
                credits[count, pair] = share = credit(arena, value, frames[pair], planes, tally)
                lead, kept = lead + share - bars[brood, pair], kept or share > bars[-1, pair]
                if not kept and (lead < 0 or (not step and share < LEAST_CREDIT)):
                    break
                if step == pairs - 1:
                    guesses[count] = _on_tests(child, rows, cases, scratch)
                    count += guesses[count] != 0
    return count, tried, (arena[TOP] - top) // WORDS_PER_EVALUATION + codons // CODONS_PER_EVALUATION
