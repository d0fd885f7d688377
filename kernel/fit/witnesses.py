"""Conditions that need hold for only one cell of each group, its witness, and for no barred cell."""

from typing import NamedTuple

import numpy as np

from kernel.dsl.piece import Ints, zeros
from kernel.dsl.terms import Term
from kernel.fit.cell_rules import CellRules
from kernel.jit import compiled, lean_helper, popcount

FIRST_LITERALS, HALVING_BITS = 24, 3
"""So many short literals are joined with each other one. To hold for half as many barred cells is worth these bits."""
MISSED_SHARE, MISS_BITS = 0.25, 40
"""So many of the groups may go without a witness; to miss them all would cost these bits."""
_GROUP, _WORD, _CELLS = range(3)


class Demand(NamedTuple):
    groups: Ints
    """A bitset in each row."""
    barred: Ints


@lean_helper
def _meeting(sets: Ints, one: int, other: int, word: int) -> int:
    cells: int = (sets[one >> 1, word] ^ -(one & 1)) & (sets[other >> 1, word] ^ -(other & 1))
    return cells


@lean_helper
def _missed(sets: Ints, one: int, other: int, groups: Ints, most: int) -> int:
    """The groups in which no cell meets both literals. The count ends above `most`."""
    missed = met = 0
    for at in range(len(groups)):
        met |= _meeting(sets, one, other, groups[at, _WORD]) & groups[at, _CELLS]
        if at + 1 == len(groups) or groups[at + 1, _GROUP] != groups[at, _GROUP]:
            missed, met = missed + (not met), 0
            if missed > most:
                break
    return missed


@lean_helper
def _partner(sets: Ints, first: int, literals: Ints, groups: Ints, barred: Ints, most: int) -> tuple[int, int]:
    """The earliest literal that, with `first`, is barred nowhere and misses the fewest groups; and how many."""
    best, fewest = 0, most + 1
    for other in literals:
        word = 0
        while word < len(barred) and not _meeting(sets, first, other, word) & barred[word]:
            word += 1
        missed = _missed(sets, first, other, groups, most) if word == len(barred) else fewest
        if missed < fewest:
            best, fewest = other, missed
        if not fewest:
            break
    return best, fewest


@compiled("i8[:, ::1](i8[:, ::1], i8[::1], i8[::1], i8[:, ::1], i8[::1], i8)")
def _search(sets: Ints, distinct: Ints, bits: Ints, groups: Ints, barred: Ints, most: int) -> Ints:
    """Rows of two literals, which may be the same, and the groups that they miss."""
    able, ranks, found = (
        zeros(2 * len(distinct)),
        np.empty(2 * len(distinct)),
        np.empty((2 * len(distinct), 3), np.int64),
    )
    count = length = 0
    for at in range(2 * len(distinct)):
        literal, slips = 2 * distinct[at >> 1] + (at & 1), 0
        missed = _missed(sets, literal, literal, groups, most)
        for word in range(len(barred) if missed <= most else 0):
            slips += popcount(_meeting(sets, literal, literal, word) & barred[word])
        if slips:
            able[count], ranks[count], count = (
                literal,
                bits[literal >> 1] + HALVING_BITS * np.log2(slips + 2),
                count + 1,
            )
        elif missed <= most:
            found[length, 0], found[length, 1], found[length, 2], length = literal, literal, missed, length + 1
    for _ in range(min(FIRST_LITERALS, count)):
        first = 0
        for at in range(count):
            first = at if ranks[at] < ranks[first] else first
        other, missed = _partner(sets, able[first], able[:count], groups, barred, most)
        found[length, 0], found[length, 1], found[length, 2], ranks[first] = able[first], other, missed, np.inf
        length += missed <= most
    return found[:length]


def witnessed(rules: CellRules, demand: Demand, limit: int) -> list[list[Term]]:
    """The best conjunctions of up to two of the conditions of `rules`."""
    (groups, barred), conditions = demand, rules.conditions
    if not barred.any():
        return [[]]
    rules.problem.charge(len(conditions.distinct) // 20)
    owners, words = groups.nonzero()
    listed, most = np.column_stack([owners, words, groups[owners, words]]), int(MISSED_SHARE * len(groups))
    ones, others, missed = _search(conditions.sets, conditions.distinct, conditions.bits, listed, barred, most).T
    first, second = (conditions.bits[literals >> 1] + (literals & 1) for literals in (ones, others))
    best = np.argsort(first + second * (ones != others) + MISS_BITS * missed / len(groups), kind="stable")[:limit]
    return [[*map(rules.condition, dict.fromkeys((int(ones[at]), int(others[at]))))] for at in best]
