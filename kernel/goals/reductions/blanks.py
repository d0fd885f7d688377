"""An empty canvas of the outputs' size, with the input's figure: its pieces can then be matched and placed there."""

import numpy as np

from kernel.dsl.terms import BACKGROUND, INPUT, call, colour, substituted
from kernel.fit.problem import Definitions, backgrounds
from kernel.goals.fitters.images import sized_bank
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

LEAST_GROUND = 0.5
"""An input whose commonest colour has less than this share is all figure."""


@method()
def blanks(goal: Goal) -> Work:
    if goal.aligned:
        return
    yield Step("blank canvas")
    (inputs, outputs, _), background = goal.examples, goal.definitions.background
    for size in sized_bank(goal)["SIZE"][:1]:
        canvas = goal.definitions.written_out(call("plain", size.term, BACKGROUND))
        yield goal.redefined(
            "blank canvas", Definitions(background, canvas, call("strip", INPUT, BACKGROUND)), size.bits
        )
        if background != colour(0) == backgrounds(outputs)[0]:
            crowded = np.mean([np.bincount(grid.ravel()).max() / grid.size for grid in inputs]) < LEAST_GROUND
            canvas = substituted(
                goal.definitions.written_out(call("plain", size.term, colour(0))), {BACKGROUND: background}
            )
            figure = call("strip", INPUT, BACKGROUND if crowded else background)
            yield goal.redefined("blank canvas", Definitions(colour(0), canvas, figure), size.bits, black=1)
