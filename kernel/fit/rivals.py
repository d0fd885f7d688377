"""Rivals: rules that serve the training pairs as well as a given one, but act otherwise on the tests."""

from collections.abc import Iterator

import numpy as np

from kernel.dsl.piece import Ints
from kernel.fit.bitsets import Conditions, Rows, meeting
from kernel.fit.learner import Rule

RIVALS = 2
"""How many stand in for each part of a rule."""


def novel(effects: Ints | Rows, bits: Ints, own: Ints | Rows) -> list[int]:
    """The indexes of the shortest `effects` that differ from `own` and from each other."""
    first = {own.tobytes(): -1}
    for index in np.argsort(bits, kind="stable").tolist():
        first.setdefault(effects[index].tobytes(), index)
        if len(first) > RIVALS:
            break
    return list(first.values())[1:]


def rival_rules(conditions: Conditions, rule: Rule, mended: Ints, spoilt: Ints, affected: Ints) -> Iterator[Rule]:
    """`rule` with one condition swapped, so that it still covers the `mended` items and none of the `spoilt`.

    `affected` has the items, of the tests too, on which the rule's action would show.
    """
    train = len(mended)
    needed = np.flatnonzero(mended)
    shown = conditions.sets[:, needed] & mended[needed]
    covering = np.flatnonzero(np.column_stack([(shown == mended[needed]).all(axis=1), ~shown.any(axis=1)]))
    sets = conditions.sets[covering >> 1] ^ -(covering[:, None] & 1)
    for literal in rule.literals:
        others = tuple(one for one in rule.literals if one != literal)
        fitting = ~(sets[:, :train] & meeting(conditions, others, spoilt)).any(axis=1)
        region, literals = meeting(conditions, others, affected), covering[fitting]
        extra = conditions.bits[literals >> 1] + (literals & 1) - conditions.bits[literal >> 1] - (literal & 1)
        own = meeting(conditions, (literal,), region)
        for at in novel((sets[fitting] & region)[:, train:], extra, own[train:]):
            yield rule._replace(bits=rule.bits + int(extra[at]), literals=(*others, int(literals[at])))
