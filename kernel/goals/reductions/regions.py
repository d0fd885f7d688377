"""Regions: each object, panel, row or column as an example of its own, if nothing changes outside their boxes."""

import math
from functools import partial

from kernel.bank.entries import Entry
from kernel.dsl.arena import take
from kernel.dsl.terms import GRID, INPUT, IT, Term, call, for_each, let
from kernel.dsl.types import IMAGE, LAYERS
from kernel.fit.object_set import manageable, member_counts
from kernel.fit.problem import Examples, backgrounds, grids_of
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

LOOP_BITS = 6
_BOX = call("at_origin", call("cut", GRID, IT))


@method("views")
def regions(goal: Goal) -> Work:
    return (_of_pool(goal, pool) for pool in ("PARTS", "LINES") if goal.aligned and pool.lower() not in goal.route)


def _of_pool(goal: Goal, pool: str) -> Work:
    yield Step(f"{pool.lower()} as regions")
    subgoals = (_pose(goal, pool.lower(), layers, rank) for rank, layers in enumerate(goal.bank[pool]))
    yield from filter(None, subgoals)


def _pose(goal: Goal, route: str, layers: Entry, rank: int) -> Goal | None:
    problem, scope = goal.problem, goal.problem.scope
    counts = member_counts(problem, layers)
    if not (manageable(problem, layers) and counts.all() and counts.sum() > scope.size):
        return None
    inner = scope.each(IT.data, (layers.value, LAYERS))
    assert inner.loop is not None
    owners = inner.loop.owners
    cut = inner.apply("cut", take(problem.words, problem.outputs, owners), inner.value(IT))
    placed = scope.apply("place", problem.outputs, inner.collect((cut, IMAGE))[0])
    if scope.apply("overlay", scope.apply("cut", problem.canvas, placed), placed) != problem.outputs:
        return None
    inputs = grids_of(inner, inner.value(_BOX), inner.size)
    examples = Examples(inputs, grids_of(inner, cut, int((owners < problem.pairs).sum())), problem.origins[owners])
    facts = {"rank": math.log2(1 + rank), layers.term.op: 1}
    return goal.reduced(
        route, examples, backgrounds(inputs)[0], partial(_each, layers.term), layers.bits + LOOP_BITS, **facts
    )


def _each(layers: Term, body: Term) -> Term:
    moved = call("move", let(INPUT.data, _BOX, body), call("position", IT))
    return call("overlay", GRID, call("place", GRID, for_each(IT.data, layers, moved)))
