"""Legends: like cells all take a colour that the input shows at or beside some of them. Conditions find those."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from kernel.bank.entries import Entry, values_of
from kernel.dsl.piece import CLEAR
from kernel.dsl.terms import call
from kernel.fit.bitsets import Reading, pack, unpack
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import CellRules, confined
from kernel.fit.witnesses import Demand, witnessed
from kernel.goals.fitters.cells import learn_and_paint, level_features, progress
from kernel.goals.fitters.families import passing_bank
from kernel.goals.fitters.objects import MASK_BITS
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.keys import borrowed_inks
from kernel.prior import costs

LEAST_AGREEMENT = 0.9
"""Of the wrong cells, so many must want the same colour as most of their like."""
MOST_KINDS, MOST_TRIED, RIVALS, MOST_FEATURES = 60, 16, 2, 6


@method()
def legends(goal: Goal) -> Work:
    if not goal.aligned or len(borrowed_inks(goal)) < 2:
        return
    yield Step("legends", progress(goal))
    with passing_bank(goal) as bank:
        readings = [*_readings(goal.layout, bank["LIKENESS"], bank["LEGEND_INK"])]
    if readings:
        rules = CellRules(goal.problem, goal.layout, level_features(goal, 1))
        terms = [
            call("spread", reduce(confined, conditions, ink.term), likeness.term)
            for likeness, ink, demand in sorted(readings, key=lambda each: each[0].bits + each[1].bits)[:MOST_TRIED]
            for conditions in witnessed(rules, demand, RIVALS)
        ]
        best = sorted(terms, key=costs.bits)[:MOST_FEATURES]
        images = [Learned(term, costs.bits(term), Reading.IMAGE, 1) for term in best]
        learn_and_paint(goal, images + [Learned(term.args[0], MASK_BITS, Reading.MASK, 1) for term in best], 1, 1)


def _readings(layout: CellLayout, likenesses: list[Entry], inks: list[Entry]) -> Iterator[tuple[Entry, Entry, Demand]]:
    """A kind is the like cells of one pair. Each kind that changes needs a cell at which the ink is its new colour."""
    target, wrong, pairs = layout.target[0, : 64 * layout.train], unpack(layout.wrong), layout.owners.repeat(64)
    shown = layout.rows(values_of(inks), False)
    for likeness, row in zip(likenesses, layout.rows(values_of(likenesses), False), strict=True):
        kinds, counted = np.unique((CLEAR + 1) * pairs + row, return_inverse=True)[1], wrong & (row != CLEAR)
        votes = np.zeros((kinds.max() + 1, 10), np.int64)
        np.add.at(votes, (kinds[counted], target[counted]), 1)
        changing = np.flatnonzero(votes.any(axis=1))
        if votes.max(axis=1).sum() >= LEAST_AGREEMENT * wrong.sum() and pairs[-1] + 1 < len(changing) <= MOST_KINDS:
            members, rights = pack(kinds == changing[:, None]), pack(shown == votes.argmax(axis=1)[kinds])
            for ink, right, solid in zip(inks, rights, pack(shown != CLEAR), strict=True):
                if (members & right).any(axis=1).all():
                    yield likeness, ink, Demand(members & right, np.bitwise_or.reduce(members) & solid & ~right)
