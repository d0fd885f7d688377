"""Canvases: on an image of the outputs' sizes, every task is one of painting."""

import math
from collections.abc import Iterator
from functools import partial

from kernel.dsl.terms import BACKGROUND, GRID, Term, call
from kernel.fit.bitsets import Reading
from kernel.fit.problem import Definitions
from kernel.fit.whole_images import Sized
from kernel.goals.fitters.images import sized_bank
from kernel.goals.goal import Facts, Goal, Learned
from kernel.goals.methods import Step, Work, later, method

AT_FIRST, AT_EACH_TURN = 10, 3
"""So many of the best canvases are posed from the first images, and then whenever new ones come."""
LENT_SHORTEST, LENT_PROMISING = 60, 40


@method()
def canvases(goal: Goal) -> Work:
    for found in best_canvases(goal, AT_FIRST):
        yield found and later(Step("canvas", found[1]), partial(_pose, goal, *found))


def best_canvases(goal: Goal, limit: int) -> Iterator[tuple[Sized, Facts] | None]:
    """Each image as it comes to be among the best to paint on, and None when there is no news."""
    posed, seen = {GRID}, 0
    while goal.route.count("canvas") < 2:
        if len(goal.images.kept) > seen:
            best, seen = goal.images.canvases(), len(goal.images.kept)
            for rank, (one, expected) in enumerate(best[: limit if len(posed) <= limit else AT_EACH_TURN]):
                if one.term not in posed:
                    posed.add(one.term)
                    facts = {"rank": math.log2(1 + rank), "behind": (expected - best[0][1]) / 20}
                    yield one, facts | {"expected": expected / 40 - 1, "resized": not goal.aligned}
        yield None


def filled(goal: Goal, canvas: Term) -> Term:
    """`canvas` with the background in its transparent cells, written over `input`."""
    scope, whole = goal.problem.scope, call("fill", canvas, BACKGROUND)
    return goal.definitions.written_out(canvas if scope.value(whole) == scope.value(canvas) else whole)


def on_canvas(goal: Goal, canvas: Term, bits: int, reduction: str, **facts: float) -> Goal:
    """The goal of painting on `canvas`, with the other images of its size as features."""
    images = {*goal.images.shortest()[:LENT_SHORTEST], *(one for one, _ in goal.images.canvases()[:LENT_PROMISING])}
    lent = [Learned(one.term, one.bits, Reading.IMAGE) for one in goal.images.kept if one in images]
    if not goal.aligned:
        lent += [Learned(one.term, one.bits, Reading.FIELD) for one in sized_bank(goal)["SIZED_FIELD"]]
    subgoal = goal.redefined(reduction, Definitions(goal.definitions.background, filled(goal, canvas)), bits, **facts)
    return subgoal.lending(one._replace(term=goal.definitions.written_out(one.term)) for one in lent)


def _pose(goal: Goal, canvas: Sized, facts: Facts) -> Goal:
    return on_canvas(goal, canvas.term, canvas.bits, "canvas", **facts)
