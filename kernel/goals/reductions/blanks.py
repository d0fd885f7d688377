"""An empty canvas of the outputs' size, with the input's figure: its pieces can then be matched and placed there."""

from kernel.dsl.terms import BACKGROUND, INPUT, call
from kernel.fit.problem import Definitions
from kernel.goals.fitters.images import sized_bank
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method


@method()
def blanks(goal: Goal) -> Work:
    if goal.aligned:
        return
    yield Step("blank canvas")
    for size in sized_bank(goal)["SIZE"][:1]:
        canvas = goal.definitions.written_out(call("plain", size.term, BACKGROUND))
        definitions = Definitions(goal.definitions.background, canvas, call("strip", INPUT, BACKGROUND))
        yield goal.redefined("blank canvas", definitions, size.bits)
