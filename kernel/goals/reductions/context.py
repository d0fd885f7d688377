"""Context: rules on a cropped canvas take their objects and lines from the whole grid, as it lay around the canvas."""

from functools import partial

from kernel.dsl.terms import FIGURE, Term, call, number
from kernel.fit.problem import Definitions
from kernel.fit.whole_images import Sized
from kernel.goals.goal import Facts, Goal
from kernel.goals.methods import Step, Work, later, method
from kernel.goals.reductions.canvases import best_canvases, filled

AT_FIRST = 3


@method("canvases")
def context(goal: Goal) -> Work:
    for found in () if goal.aligned else best_canvases(goal, AT_FIRST):
        yield found and later(Step("context", found[1]), partial(_pose, goal, *found))


def _pose(goal: Goal, canvas: Sized, facts: Facts) -> Goal:
    return in_context(goal, canvas.term, canvas.bits, "context", **facts)


def in_context(goal: Goal, canvas: Term, bits: int, reduction: str, **facts: float) -> Goal:
    figure = FIGURE
    if canvas.op == "at_origin":
        figure = call("move", FIGURE, call("stretch", call("position", canvas.args[0]), number(-1)))
    definitions = Definitions(goal.definitions.background, filled(goal, canvas), goal.definitions.written_out(figure))
    return goal.redefined(reduction, definitions, bits, **facts)
