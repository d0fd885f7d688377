"""The output as one of the objects, or as a table of copies."""

import math

from kernel.bank.entries import Candidates, entry
from kernel.fit.object_set import manageable
from kernel.fit.selection import arrangements, selections
from kernel.goals.fitters.images import try_images
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

AT_ONCE = 3
"""Segmentations in one step."""


@method()
def arrangement(goal: Goal) -> Work:
    if not goal.aligned:
        yield Step("arrangement")
        try_images(goal, Candidates.of(arrangements(goal.problem, goal.bank["SMALL"])))


@method()
def selection(goal: Goal) -> Work:
    start = 0
    while not goal.aligned:
        yield Step("selection", {"turn": math.log2(1 + start / AT_ONCE)})
        problem = goal.problem
        usable = [one for one in goal.bank["LAYERS"] if manageable(problem, one)]
        for layers in usable[start : start + AT_ONCE]:
            try_images(goal, Candidates.of([entry(problem.scope, term) for term in selections(problem, layers)]))
        if (start := start + AT_ONCE) >= len(usable):
            return
