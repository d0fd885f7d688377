"""A last fall: the outputs' cells are at rest on one side. They are lifted back into a mask, and that is the goal."""

import numpy as np

from kernel.bank.entries import Entry
from kernel.dsl.terms import BACKGROUND, Term, call, literal
from kernel.dsl.types import IMAGE
from kernel.fit.distances import distances
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.last_steps import OUTPUT, before, output_bank, reads_its_input

MOST_POSED = 3
LINES = {"down": "columns", "up": "columns", "left": "rows", "right": "rows"}
"""Along these, a fall to each side keeps the number and the order of the cells."""
_SOLID = call("strip", OUTPUT, BACKGROUND)


@method()
def last_fall(goal: Goal) -> Work:
    if not goal.aligned or {"last fall", "lines"} & set(goal.route) or not reads_its_input(goal):
        return
    for side in _resting_sides(goal):
        yield Step("last fall")
        problem, scope = goal.problem, output_bank(goal, goal.problem.outputs).scope
        lines, route = scope.value(call(LINES[side], _SOLID)), scope.value(literal(f"by_{LINES[side]}"))
        for rank, mask in enumerate(_falling_alike(goal, side)[:MOST_POSED]):
            lifted = scope.apply("fill", scope.apply("pour", lines, mask.value, route), scope.value(BACKGROUND))
            if not problem.is_output(lifted):
                step = problem.on_background(_fallen(side))
                yield before(goal, "last fall", step, lifted, rank=rank, length=mask.bits / 10 - 1)


def _fallen(side: str) -> Term:
    return call("gravity", _SOLID, literal(side))


def _resting_sides(goal: Goal) -> list[str]:
    scope = goal.problem.scope.bind(OUTPUT.data, (goal.problem.outputs, IMAGE))
    solid = scope.value(_SOLID)
    sides = [side for side in LINES if scope.value(_fallen(side)) == solid]
    goal.search.charge(10)
    # Cells that rest on opposite sides fill whole lines, which says nothing.
    return [side for side in sides if sum(LINES[side] == LINES[other] for other in sides) == 1]


def _falling_alike(goal: Goal, side: str) -> list[Entry]:
    """The masks that fall into the shape of the outputs, shortest first."""
    problem, scope = goal.problem, goal.problem.scope
    toward, ink = scope.value(literal(side)), scope.arena.number(1)
    shape = scope.apply("recolour", scope.apply("strip", problem.outputs, scope.value(BACKGROUND)), ink)
    masks = goal.bank["UNFALLEN"]
    fallen = [scope.apply("recolour", scope.apply("gravity", one.value, toward), ink) for one in masks]
    problem.charge(2 * len(masks))
    blank = scope.apply("fill", shape, scope.arena.number(0))
    gaps = distances(problem.words, np.array(fallen, np.int64), blank, problem.pairs, scope.size)
    return [masks[at] for at in np.flatnonzero(~gaps.any(axis=1)).tolist()]
