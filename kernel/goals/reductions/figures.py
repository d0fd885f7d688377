"""Another colour as the background, or only a part of the figure: one colour, all but one, or no specks."""

import math

from kernel.dsl.terms import BACKGROUND, FIGURE
from kernel.fit.problem import backgrounds
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method


@method("views")
def figures(goal: Goal) -> Work:
    if {"ground", "figure", "context"} & set(goal.route):
        return
    usual, *others = backgrounds(goal.examples.inputs)
    if others and usual == goal.definitions.background:
        yield Step("likely ground")
        yield goal.redefined("ground", goal.definitions._replace(background=others[0]), likely=1)
    yield Step("other figures")
    scope = goal.problem.scope
    for name, pool, field in ((FIGURE, "FIGURES", "figure"), (BACKGROUND, "GROUNDS", "background")):
        for rank, one in enumerate(one for one in goal.bank[pool] if one.value != scope.value(name)):
            facts = {"rank": math.log2(1 + rank), one.term.op: 1}
            definitions = goal.definitions._replace(**{field: one.term})
            yield goal.redefined("figure" if name == FIGURE else "ground", definitions, 0, **facts)
