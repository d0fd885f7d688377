"""Last steps: outputs that are turned, mirrored, scaled, tiled or framed at the end. The goal is what came before."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.bank.entries import Entry
from kernel.dsl.terms import GRID, INPUT, Term, let, name, substituted, uses, walk
from kernel.dsl.types import IMAGE
from kernel.fit.distances import distances
from kernel.fit.problem import Examples, Problem, grids_of
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs

OUTPUT = name("output")
NEARER = 0.7
"""A turn must leave no more than this share of the distance from the canvas to the outputs."""


@method()
def last_steps(goal: Goal) -> Work:
    if goal.route.count("last step") > 1 or "canvas" in goal.route or "round" in goal.route:
        return
    yield Step("last steps")
    problem, inputs = goal.problem, grids_of(goal.problem.scope, goal.problem.canvas, goal.problem.scope.size)
    for whole, before in _undone(goal):
        turned = whole.op == "unface"
        gaps = distances(problem.words, np.array([problem.outputs, before.value]), problem.canvas, problem.pairs, 0)
        if turned and goal.aligned and gaps[1].clip(max=1).sum() > NEARER * gaps[0].sum():
            continue
        examples = Examples(inputs, grids_of(problem.scope, before.value, problem.pairs), problem.origins)
        wrap, bits = partial(_wrapped, whole, before.term), costs.bits(whole) - before.bits
        yield goal.reduced("last step", examples, goal.definitions.background, wrap, bits, **{whole.op: 1})


def _undone(goal: Goal) -> Iterator[tuple[Term, Entry]]:
    """Each expression that gives the outputs from a part of themselves, with that part."""
    problem: Problem = goal.problem
    scope = problem.scope.bind(OUTPUT.data, (problem.outputs, IMAGE))
    _ = goal.bank["AMOUNT"], goal.bank["TINT"]
    bank = Bank(scope, goal.bank.pools, problem.charge)
    for recipe in cookbook()["LAST_STEP"]:
        for whole in bank.expand(recipe):
            if whole.value == problem.outputs:
                term = next(part for part in walk(whole.term) if part.op == "at_origin" and uses(part, OUTPUT.data))
                if (value := scope.value(term)) != problem.outputs:
                    yield whole.term, Entry(value, costs.bits(term), term)


def _wrapped(whole: Term, before: Term, body: Term) -> Term:
    return substituted(whole, {before: let(INPUT.data, GRID, body)})
