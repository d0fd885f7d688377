"""Selection, crossover and mutation."""

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import Ints, zeros
from kernel.evolution.genome import CODON_BITS, GENES, MAX_GENES, SUBJECTS, Population, below, express
from kernel.jit import compiled, helper

type Errors = NDArray[np.float64]
"""A row for each individual, a column for each case."""

TOURNAMENT = 4
CROSSOVER_PERCENT = 20


@helper
def _select(errors: Errors, random: Ints) -> int:
    """A tournament, decided lexicase fashion: on one random case, then on the next while there is a tie."""
    best, first = below(random, len(errors)), below(random, errors.shape[1])
    for _ in range(TOURNAMENT - 1):
        rival = below(random, len(errors))
        for step in range(errors.shape[1]):
            case = (first + step) % errors.shape[1]
            if errors[rival, case] != errors[best, case]:
                best = rival if errors[rival, case] < errors[best, case] else best
                break
    return best


@helper
def _append(genes: Ints, length: int, individual: Ints, start: int, end: int) -> int:
    for at in range(start, end):
        genes[length + at - start] = individual[GENES, at]
    return length + end - start


@helper
def _stage_end(individual: Ints, start: int) -> int:
    """Where the subject of the stage at `start` begins: the next node of its non-terminal, or 0 if there is none."""
    at: int = individual[SUBJECTS, start]
    while at and individual[GENES, at] >> CODON_BITS != individual[GENES, start] >> CODON_BITS:
        at = individual[SUBJECTS, at]
    return at


@helper
def _joint(individual: Ints, random: Ints) -> int:
    """A random place where an image is passed on."""
    chosen = count = 0
    for at in range(individual[GENES, MAX_GENES]):
        if individual[GENES, at] >> CODON_BITS == 0:
            count += 1
            chosen = at if below(random, count) == 0 else chosen
    return chosen


@compiled("void(i8[:, :, ::1], f8[:, ::1], i8[:, :, ::1], i8[:, ::1], i8[:, ::1], i8[::1], f8, f8)")
def breed(
    parents: Population,
    errors: Errors,
    offspring: Population,
    rules: Ints,
    choices: Ints,
    random: Ints,
    mutation_rate: float,
    mutation_strength: float,
) -> None:
    """Fill `offspring` with mapped children of `parents`; with no parents, with random individuals."""
    genes, donor = zeros(3 * MAX_GENES), zeros(3 * (MAX_GENES + 1)).reshape(3, MAX_GENES + 1)
    for index in range(len(offspring)):
        child = offspring[index]
        for _ in range(20):
            express(genes, 0, 0, donor, rules, choices, random)
            if _stage_end(donor, 0):
                break
        if not len(parents):
            express(donor[GENES], donor[GENES, MAX_GENES], 0, child, rules, choices, random)
            continue
        mother = parents[_select(errors, random)]
        length = _append(genes, 0, mother, 0, mother[GENES, MAX_GENES])
        if below(random, 100) < CROSSOVER_PERCENT:
            father = parents[_select(errors, random)]
            length = _append(genes, _joint(mother, random), father, _joint(father, random), father[GENES, MAX_GENES])
        express(genes, length, 0, child, rules, choices, random)
        if below(random, 1000) >= 1000 * mutation_rate:
            continue
        kind, length = below(random, 8), child[GENES, MAX_GENES]
        if kind < 3:
            for _ in range(max(round(mutation_strength * length), 1)):
                at = below(random, length)
                genes[at] = child[GENES, at] = child[GENES, at] & ~0xFFFF | below(random, 1 << CODON_BITS)
            _append(genes, 0, child, 0, length)
        else:
            # Insert (3 to 5), replace (6) or delete (7) one stage.
            start = _joint(child, random)
            rest = max(_stage_end(child, start), start) if kind > 5 else start
            kept = _append(genes, 0, child, 0, start)
            kept = _append(genes, kept, donor, 0, _stage_end(donor, 0) if kind < 7 else 0)
            length = _append(genes, kept, child, rest, length)
        express(genes, length, 0, child, rules, choices, random)
