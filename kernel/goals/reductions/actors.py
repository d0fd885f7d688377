"""Actors: if only some colours or objects change, they alone are the figure. Ranks and neighbours are then theirs."""

from functools import reduce

import numpy as np

from kernel.dsl.arena import take
from kernel.dsl.terms import FIGURE, GRID, IT, Term, call, colour, literal, substituted
from kernel.fit.bitsets import count
from kernel.fit.problem import grids_of, numbers
from kernel.goals.fitters.objects import scoring, segmentations
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs

MOST_RULE_BITS = 24
"""A longer rule for who changes is likely an accident."""
LEAST_SHARE = 0.25
"""Of the wrong cells, the figure must hold this much."""


@method()
def actors(goal: Goal) -> Work:
    if not goal.aligned or {"actors", "figure", "context", "blank canvas", "flips", "round"} & set(goal.route):
        return
    if count(goal.layout.wrong & goal.layout.figure) < LEAST_SHARE * count(goal.layout.wrong):
        return
    yield Step("actors")
    whole, scope = goal.definitions.figure, goal.problem.scope
    figures = {scope.value(term): term for term in sorted(_figures(goal), key=costs.bits, reverse=True)}
    figures.pop(goal.problem.figure, None)
    for rank, term in enumerate(sorted(figures.values(), key=costs.bits)):
        definitions = goal.definitions._replace(figure=substituted(term, {FIGURE: whole}))
        yield goal.redefined("actors", definitions, costs.bits(term) // 2, rank=rank)


def _figures(goal: Goal) -> list[Term]:
    problem, scope = goal.problem, goal.problem.scope
    changed = scope.apply("differ", problem.figure, problem.outputs)
    moving = {ink for cells in grids_of(scope, changed, problem.pairs) for ink in np.unique(cells).tolist()}
    still = [colour(ink) for ink in problem.palette(problem.figure) if ink not in moving]
    found = [reduce(lambda image, ink: call("strip", image, ink), still, FIGURE)]
    for layers in segmentations(goal, "PLAIN_OBJECTS"):
        with scoring(goal, layers.term) as scorer:
            objects, inner = scorer.objects, scorer.objects.scope
            own = inner.apply("only", take(problem.words, changed, objects.owners), inner.value(IT))
            areas = inner.apply("measure", own, inner.value(literal("area")))
            acts = numbers(problem.words, np.array([areas]), objects.trained)[0] > 0
            # One actor in each pair has no peers, and plain rules do as well.
            if not acts.all() and acts.sum() >= 2 * problem.pairs:
                right, wrong = objects.bitset(np.array([acts, ~acts]))
                for rule in objects.rules(right, wrong, 0)[:1]:
                    if rule.bits <= MOST_RULE_BITS and (objects.members(rule) == acts).all():
                        found.append(call("place", GRID, objects.each(IT, rule)))
    return found
