"""Last steps: outputs that are turned, mirrored, scaled, tiled or framed at the end. The goal is what came before."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.dsl.arena import Value
from kernel.dsl.terms import GRID, INPUT, Term, let, name, substituted, uses, walk
from kernel.dsl.types import IMAGE
from kernel.fit.distances import distances
from kernel.fit.problem import Examples, grids_of
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs

OUTPUT = name("output")
NEARER = 0.7
"""A turn must leave no more than this share of the distance from the canvas to the outputs."""


def reads_its_input(goal: Goal) -> bool:
    """Whether the canvas is the input. A goal posed from any other would have lost the input."""
    return goal.definitions.canvas == INPUT


def output_bank(goal: Goal, output: Value, *pools: str) -> Bank:
    """A bank in which `output` is bound. It shares these of the goal's `pools`, and any that are made already."""
    scope = goal.problem.scope.bind(OUTPUT.data, (output, IMAGE))
    return Bank(scope, {pool: goal.bank[pool] for pool in pools} | goal.bank.pools, goal.problem.charge)


def before(goal: Goal, reduction: str, step: Term, wanted: Value, **facts: float) -> Goal:
    """The goal of making `wanted`, from which `step` makes the outputs. `step` calls it `output`."""
    problem, scope = goal.problem, goal.problem.scope
    inputs, outputs = grids_of(scope, problem.canvas, scope.size), grids_of(scope, wanted, problem.pairs)
    examples, wrap = Examples(inputs, outputs, problem.origins), partial(_wrapped, step)
    return goal.reduced(reduction, examples, goal.definitions.background, wrap, costs.bits(step) - 1, **facts)


def _wrapped(step: Term, body: Term) -> Term:
    return substituted(step, {OUTPUT: let(INPUT.data, GRID, body)})


@method()
def last_steps(goal: Goal) -> Work:
    if goal.route.count("last step") > 1 or not reads_its_input(goal):
        return
    yield Step("last steps")
    problem = goal.problem
    for step, part in _undone(goal):
        turned = step.op == "unface"
        gaps = distances(problem.words, np.array([problem.outputs, part]), problem.canvas, problem.pairs, 0)
        if not (turned and goal.aligned and gaps[1].clip(max=1).sum() > NEARER * gaps[0].sum()):
            yield before(goal, "last step", step, part, **{step.op: 1})


def _undone(goal: Goal) -> Iterator[tuple[Term, Value]]:
    """Each step that gives the outputs from a part of themselves, with that part."""
    outputs = goal.problem.outputs
    bank = output_bank(goal, outputs, "AMOUNT", "TINT")
    for recipe in cookbook()["LAST_STEP"]:
        for whole in bank.expand(recipe):
            if whole.value == outputs:
                term = next(part for part in walk(whole.term) if part.op == "at_origin" and uses(part, OUTPUT.data))
                if (value := bank.scope.value(term)) != outputs:
                    yield substituted(whole.term, {term: OUTPUT}), value
