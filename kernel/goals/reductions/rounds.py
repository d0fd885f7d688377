"""Rounds: another fit on what a partial program makes, or the same program repeated until nothing changes."""

import math
from functools import partial

from kernel.dsl.terms import GRID, INPUT, call, let
from kernel.fit.bitsets import count
from kernel.fit.problem import Definitions, Fit
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, later, method
from kernel.prior.costs import symbol_bits

BEST = 5
"""A partial program gets a round if it is among so many best when it is found."""
ERROR_BITS = 50
"""What mending all of the canvas's errors is taken to cost."""


@method()
def rounds(goal: Goal) -> Work:
    posed, seen = dict[int, int](), 0
    while goal.aligned:
        if len(goal.partials) > seen:
            seen, most, best = len(goal.partials), count(goal.layout.wrong), dict[int, Fit]()
            for fit in sorted(goal.partials.values(), key=lambda fit: fit.bits + ERROR_BITS * fit.errors / most):
                best.setdefault(fit.errors, fit)
            for rank, fit in enumerate(list(best.values())[:BEST]):
                if fit.errors not in posed:
                    posed[fit.errors] = fit.bits
                    facts = {
                        "rank": math.log2(1 + rank),
                        "left": min(fit.errors / most, 2),
                        "length": fit.bits / 30 - 1,
                    }
                    yield later(Step("round", facts), partial(_pose, goal, fit, facts))
        yield None


def _pose(goal: Goal, fit: Fit, facts: dict[str, float]) -> Goal | None:
    if fit.bits >= goal.max_bits:
        return None
    closed = goal.definitions.close(fit.term)
    if goal.definitions.canvas == INPUT:
        goal.offer(Fit(call("repeat", INPUT, let(INPUT.data, GRID, closed)), fit.bits + symbol_bits("repeat"), 0))
    return goal.redefined("round", Definitions(goal.definitions.background, closed), fit.bits, **facts)
