"""Views: reversible simplifications. One is used only if undoing it restores every training output."""

import math
from functools import partial

import numpy as np

from kernel.bank.entries import Entry, entry
from kernel.dsl.registry import UNDO
from kernel.dsl.terms import Term, call
from kernel.fit.problem import Examples, Problem, backgrounds, grids_of
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

MOST = {"COLLAPSED": 3, "ROLES": 3, "FOCUSED": 3, "FACING": 5}
"""How many views of each pool are posed."""
SMALLER = 0.85
"""A view that keeps more of the cells than this gains nothing."""
FIXED_BITS = 2


@method()
def views(goal: Goal) -> Work:
    return (_of_pool(goal, pool) for pool in MOST if pool.lower() not in goal.route)


def _of_pool(goal: Goal, pool: str) -> Work:
    yield Step(f"{pool.lower()} views")
    if pool == "ROLES":
        goal.bank.pools["FIXED"] = _fixed_colours(goal)
    problem, rank = goal.problem, 0
    for value, bits, view in goal.bank[pool]:
        keys = [problem.scope.value(key) for key in view.args[1:]]
        outputs = problem.scope.apply(view.op, problem.outputs, *keys)
        restored = UNDO[view.op](problem.words, outputs, *keys) == problem.outputs
        if rank < MOST[pool] and restored and problem.shapes([value]).all() and _simpler(problem, view, value, keys):
            inputs = grids_of(problem.scope, value, problem.scope.size)
            examples = Examples(inputs, grids_of(problem.scope, outputs, problem.pairs), problem.origins)
            facts = {"rank": math.log2(1 + rank), view.op: 1}
            yield goal.reduced(
                pool.lower(), examples, backgrounds(inputs)[0], partial(call, "within", view), bits, **facts
            )
            rank += 1


def _simpler(problem: Problem, view: Term, value: int, keys: list[int]) -> bool:
    """A turn that is the same on all examples gains nothing."""
    if view.op == "facing":
        return len(set(problem.scope.arena.spans(keys[0], problem.scope.size)[:, 0].tolist())) > 1
    before, after = problem.shapes([problem.canvas, value]).prod(axis=2).sum(axis=1)
    return value != problem.canvas and (view.op == "roles" or bool(after < SMALLER * before))


def _fixed_colours(goal: Goal) -> list[Entry]:
    """The colours that keep their names under roles: those in every output, or every input, or just new ones."""
    problem = goal.problem
    inputs, outputs = (
        [set(np.unique(grid).tolist()) for grid in grids_of(problem.scope, image, problem.pairs)]
        for image in (problem.canvas, problem.outputs)
    )
    new = set.intersection(*outputs) - set.union(*inputs)
    choices = (set.intersection(*inputs) | set.intersection(*outputs), new | set.intersection(*inputs) & {0})
    terms = (Term("grid", (), (tuple(sorted(colours)) or (255,),)) for colours in choices)
    return [entry(problem.scope, term)._replace(bits=FIXED_BITS) for term in terms]
