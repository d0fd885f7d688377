"""Rivals: rules that serve the training pairs as well as a given one, but act otherwise on the tests."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from kernel.dsl.piece import CLEAR, Ints
from kernel.fit.bitsets import Conditions, Rows, meeting, pack, unpack
from kernel.fit.cell_rules import CellRules
from kernel.fit.covering import Cover
from kernel.fit.learner import Rule, covered

RIVALS = 2
"""How many stand in for each part of a rule."""


def _novel(effects: Ints | Rows, bits: Ints, own: Ints | Rows) -> list[int]:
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
        for at in _novel((sets[fitting] & region)[:, train:], extra, own[train:]):
            yield rule._replace(bits=rule.bits + int(extra[at]), literals=(*others, int(literals[at])))


def _rival_sources(rules: CellRules, rule: Rule, mended: Ints, reached: Ints, default: Rows) -> Iterator[Rule]:
    """`rule` with another source that is right on the `mended` cells and wrong on none that it `reached`."""
    actions, layout = rules.actions, rules.layout
    fitting = np.flatnonzero(~((mended & ~actions.agree) | (reached & actions.clash)).any(axis=1))
    tested = unpack(meeting(rules.conditions, rule.literals, layout.valid))
    tested[: 64 * layout.train] = False
    paints = rules.paints[[rule.action, *fitting.tolist()]][:, tested]
    paints = np.where(paints == CLEAR, default[tested], paints)
    for action in fitting[_novel(paints[1:], actions.bits[fitting], paints[0])].tolist():
        yield rule._replace(action=action, bits=rule.bits + int(actions.bits[action] - actions.bits[rule.action]))


def rival_lists(rules: CellRules, state: Cover[Rule]) -> Iterator[Cover[Rule]]:
    """A list of cell rules with one rule swapped for a rival."""
    conditions, actions, open_ = rules.conditions, rules.actions, rules.layout.everything
    for place, rule in enumerate(state.rules):
        reached = meeting(conditions, rule.literals, open_)
        mended = reached & actions.agree[rule.action] & ~actions.agree[state.default]
        own, default = rules.paints[[rule.action, state.default]]
        affected = pack((own != CLEAR) & (own != default)) & rules.layout.valid
        for rival in chain(
            rival_rules(conditions, rule, mended, actions.clash[rule.action] & open_, affected),
            _rival_sources(rules, rule, mended, reached, default),
        ):
            swapped = (*state.rules[:place], rival, *state.rules[place + 1 :])
            yield state._replace(rules=swapped, bits=state.bits + rival.bits - rule.bits)
        open_ = open_ & ~covered(conditions, actions, rule)
