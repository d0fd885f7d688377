"""The inner loop: make offspring, and run each on pair after pair for as long as it keeps up with its mother."""

import numba
import numpy as np
from numpy.typing import NDArray

from kernel.bank.waves import BIT
from kernel.breeding.arrays import Floats, Individuals, Room, Tables, Trial
from kernel.breeding.codons import ARITY, MAX_CODONS
from kernel.breeding.credit import TALLY, credit
from kernel.breeding.genomes import DIGESTS, ENDS, cost_of, read_outline
from kernel.breeding.grammar import IMPOSSIBLE
from kernel.breeding.mutation import derive, mutate, open_place
from kernel.breeding.running import SCRATCH, run
from kernel.dsl.piece import Ints
from kernel.dsl.store import DIGEST, TOP, mix, span
from kernel.evolution.genome import below
from kernel.jit import compiled, lean_helper, record

# The columns of a brood's plan. With a mother of -1, its individuals are drawn from the grammar.
MOTHER, FATHER, PAIR, OFFSPRING = range(4)
# What is known of a whole individual: its place; the three codons of `place(grid, for_each(`, and how many in a
# hundred are drawn so; and the places of that loop's list and body.
ROOT, PLACE, CANVAS, EACH, LOOP_PERCENT, LIST, BODY = range(7)
TWICE_PERCENT = 15
"""Of the offspring, so many mutate a second time."""
LEAST_CREDIT = 0.02
SURE, RIVAL_COST = 0.85, 6 * BIT
"""Above this credit, an offspring that does just as its mother does may be so much longer: it may guess otherwise."""
SEEN_SLOTS = 1 << 16
MAX_WORDS = 2_000_000
"""A generation ends early when its values take so much of the arena, so that the budget is looked at."""
WORDS_PER_EVALUATION, CODONS_PER_EVALUATION, CODONS_PER_OFFSPRING = 60, 20, 20

_SETTING = (record(Tables), record(Trial), record(Room))


def new_room(seed: int) -> Room:
    shapes = (SCRATCH, TALLY, MAX_CODONS + 1, (4, MAX_CODONS + 1), (4, 3, MAX_CODONS + 2))
    return Room(np.zeros(SEEN_SLOTS, np.int16), np.array([seed]), *(np.zeros(shape, np.int64) for shape in shapes))


@lean_helper
def _value(genome: Ints, example: int, rows: Ints, trial: Trial, scratch: Ints) -> int:
    """Of an individual that places pieces on the canvas, these, so that they are judged one by one."""
    start = 3 if genome[1] == trial.root[PLACE] and genome[2] == trial.root[CANVAS] else 1
    return run(trial.arena, genome, start, rows, trial.leaves[example], scratch)


@lean_helper
def _on_tests(genome: Ints, rows: Ints, trial: Trial, scratch: Ints) -> int:
    """A digest of what an individual gives on the test inputs, or 0 if it gives nothing on one."""
    arena, digest = trial.arena, 1
    for test in range(len(trial.frames), len(trial.leaves)):
        value = _value(genome, test, rows, trial, scratch)
        if not value or not arena[span(arena, value, 0) + 1]:
            return 0
        digest = mix(digest, arena[value + DIGEST])
    return digest


@lean_helper
def _family(genome: Ints, outline: Ints, root: Ints) -> int:
    is_loop = genome[1] == root[PLACE] and genome[2] == root[CANVAS] and genome[3] == root[EACH]
    family: int = -genome[outline[ENDS, 4]] if is_loop else genome[1]
    return family


@compiled((record(Individuals), numba.int64, numba.int64, *_SETTING))
def judge(individuals: Individuals, start: int, end: int, grammar: Tables, trial: Trial, room: Room) -> None:
    """Fill in the rows from `start` to `end`, which have their genomes."""
    genomes, credits, costs, guesses, families = individuals[:5]
    (arena, _, frames, planes, root), rows = trial, grammar.rows
    scratch, tally, outlines = room.scratch, room.tally, room.outlines
    for at in range(start, end):
        read_outline(genomes[at], rows, root[ROOT], outlines[0])
        costs[at], families[at] = cost_of(genomes[at], grammar, outlines[0]), _family(genomes[at], outlines[0], root)
        guesses[at] = _on_tests(genomes[at], rows, trial, scratch) if costs[at] < IMPOSSIBLE else 0
        for pair in range(len(frames)):
            value = _value(genomes[at], pair, rows, trial, scratch) if guesses[at] else 0
            credits[at, pair] = credit(arena, value, frames[pair], planes, tally) if value else 0.0


@lean_helper
def _conceive(child: Ints, has_parents: bool, grammar: Tables, root: Ints, room: Room) -> bool:
    random, part, parents, outlines = room.random, room.part, room.parents, room.outlines
    if not has_parents:
        child[0], child[1] = 1, open_place(root[ROOT], 0, 0)
        if below(random, 100) < root[LOOP_PERCENT]:
            child[0], child[1], child[2], child[3] = 5, root[PLACE], root[CANVAS], root[EACH]
            child[4], child[5] = open_place(root[LIST], 0, 0), open_place(root[BODY], 0, 1)
        return derive(child, parents[:0], outlines, part, grammar, random)
    first = 0
    for last in range(int(below(random, 100) >= TWICE_PERCENT), 2):
        if not mutate(child if last else parents[2], parents[first:], outlines[first:], part, grammar, random):
            return False
        if not last:
            read_outline(parents[2], grammar.rows, root[ROOT], outlines[2])
            first = 2
    return True


@lean_helper
def _is_new(seen: NDArray[np.int16], key: int) -> bool:
    slot, mark = key >> 8 & (len(seen) - 1), key >> 48
    new: bool = seen[slot] != mark
    seen[slot] = mark
    return new


@compiled((record(Individuals), numba.int64, numba.int64[:, ::1], numba.float64[:, ::1], *_SETTING))
def breed(
    individuals: Individuals, count: int, plan: Ints, bars: Floats, grammar: Tables, trial: Trial, room: Room
) -> tuple[int, int]:
    """Add, after the first `count` individuals, the offspring that reach their brood's `bars` over the pairs so far.

    The last row of `bars` has, for each pair, a credit that is worth keeping whatever the others give.
    Returns the new count and the work.
    """
    genomes, credits, costs, guesses, families = individuals[:5]
    (arena, _, frames, planes, root), (seen, _, scratch, tally, _, parents, outlines) = trial, room
    rows, pairs, top, codons = grammar.rows, len(frames), arena[TOP], 0
    most_words = min(MAX_WORDS, (len(arena) - top) // 3)
    for brood in range(len(plan)):
        mother, first, own_digest, own_cost = plan[brood, MOTHER], plan[brood, PAIR], 0, 0
        if mother >= 0:
            for which in range(4):
                for at in range(MAX_CODONS + 1):
                    parents[which, at] = genomes[plan[brood, which & 1], at]
                read_outline(parents[which], rows, root[ROOT], outlines[which])
            own_digest = arena[_value(parents[0], first, rows, trial, scratch) + DIGEST]
            own_cost = costs[mother] + RIVAL_COST * (credits[mother, first] > SURE)
        for _ in range(plan[brood, OFFSPRING]):
            if count == len(genomes) or arena[TOP] - top > most_words:
                break
            child, codons = genomes[count], codons + CODONS_PER_OFFSPRING
            if not _conceive(child, mother >= 0, grammar, root, room) or not rows[child[1], ARITY]:
                continue
            read_outline(child, rows, root[ROOT], outlines[2])
            if not _is_new(seen, mix(outlines[2, DIGESTS, 1], first)):
                continue
            costs[count], lead, kept = cost_of(child, grammar, outlines[2]), 0.0, False
            for step in range(pairs if costs[count] < IMPOSSIBLE else 0):
                pair = (first + step) % pairs
                value, codons = _value(child, pair, rows, trial, scratch), codons + child[0]
                if not value or (not step and arena[value + DIGEST] == own_digest and costs[count] >= own_cost):
                    break
                credits[count, pair] = share = credit(arena, value, frames[pair], planes, tally)
                lead, kept = lead + share - bars[brood, pair], kept or share > bars[-1, pair]
                if not kept and (lead < 0 or (not step and share < LEAST_CREDIT)):
                    break
                if step == pairs - 1:
                    guesses[count] = _on_tests(child, rows, trial, scratch)
                    families[count] = _family(child, outlines[2], root)
                    count += guesses[count] != 0
    return count, (arena[TOP] - top) // WORDS_PER_EVALUATION + codons // CODONS_PER_EVALUATION
