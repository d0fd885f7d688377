"""Sweeps: cell rules that also read what they have painted in the lines before.

They are fitted with the true outputs standing for what is painted. Each line depends on earlier lines alone, so a fit
that is exact reaches the same outputs when it is repeated from the input.
"""

from dataclasses import replace
from functools import partial

from kernel.bank.entries import entry
from kernel.dsl.piece import NEIGHBOURS
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, Term, call, let, literal, name, number, uses, vector
from kernel.dsl.types import DIRECTIONS, IMAGE
from kernel.fit.bitsets import Reading
from kernel.fit.cell_rules import CellRules
from kernel.fit.features import read_as
from kernel.goals.fitters.cells import level_features, offer_lists, progress
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

LAST = name("last")
NEAR, FAR = 2, 6
"""A rule reads any cell within `NEAR`, and those within `FAR` along a straight or diagonal line."""
_PERIODS = (
    *((call("crop", FIGURE), gap) for gap in (0, 1)),
    (call("bottom", call("panels", GRID, call("colour_of", GRID, literal("lattice")))), 1),
)
"""Boxes whose size, with a gap, may be how far back a rule reads."""


def _earlier(way: tuple[int, int]) -> list[Term]:
    """Images that show, at each cell, something from a line that a sweep going `way` has passed."""
    onward = literal(DIRECTIONS[NEIGHBOURS.index(way)])
    found = [call("move", LAST, call("stride", onward, call("size", box), number(gap))) for box, gap in _PERIODS]
    for y in range(-FAR, FAR + 1):
        for x in range(-FAR, FAR + 1):
            if y * way[0] + x * way[1] <= 0:
                continue
            if (y, x) in NEIGHBOURS:
                back, forth = (literal(DIRECTIONS[NEIGHBOURS.index(step)]) for step in ((-y, -x), (y, x)))
                found += [call("shift", LAST, forth), call("seen", call("strip", LAST, BACKGROUND), back)]
            elif max(abs(y), abs(x)) <= NEAR or not y * x or abs(y) == abs(x):
                found.append(call("move", LAST, vector(y, x)))
    return found


WAYS = [_earlier(way) for way in NEIGHBOURS[:4]]


@method()
def sweeps(goal: Goal) -> Work:
    for effort in (0, 2) if goal.aligned else ():
        yield Step(f"sweeps {effort}", progress(goal))
        features = level_features(goal, 0)
        problem = replace(goal.problem, scope=goal.problem.scope.bind(LAST.data, (goal.problem.outputs, IMAGE)))
        for earlier in WAYS:
            with problem.scope.arena.temporary():
                behind = read_as([entry(problem.scope, term) for term in earlier], Reading.IMAGE)
                offer_lists(goal, CellRules(problem, goal.layout, features + behind), effort, partial(_repeated, goal))


def _repeated(goal: Goal, body: Term) -> Term:
    """`repeat` names its last result `grid`, so the canvas is defined again inside."""
    return call("repeat", GRID, let(LAST.data, GRID, goal.definitions.close(body))) if uses(body, LAST.data) else body
