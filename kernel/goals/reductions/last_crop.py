"""A last crop: the outputs are put back where they best match the input, and that is the goal."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kernel.dsl.terms import BACKGROUND, call
from kernel.fit.problem import grids_of, numbers
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.last_steps import OUTPUT, before, output_bank, reads_its_input
from kernel.grid import Grid

LEAST_MATCH = 0.25
"""Of the figure's cells, this share must come to lie under the output's."""
_CROP = call("at_origin", call("crop", call("strip", OUTPUT, BACKGROUND)))


@method()
def last_crop(goal: Goal) -> Work:
    if goal.aligned or {"placing", "new cells", "flips"} & set(goal.route) or not reads_its_input(goal):
        return
    problem, scope = goal.problem, goal.problem.scope
    if (problem.output_shapes > problem.shapes([problem.canvas])[0, : problem.pairs]).any():
        return
    yield Step("last crop")
    problem, scope = goal.problem, goal.problem.scope
    step = problem.on_background(_CROP)
    if not problem.is_output(output_bank(goal, problem.outputs).scope.value(step)):
        return
    grounds = numbers(problem.words, np.array([scope.value(BACKGROUND)]), problem.pairs)[0].tolist()
    inputs, outputs = (grids_of(scope, image, problem.pairs) for image in (problem.canvas, problem.outputs))
    wholes, matches = zip(*map(_put_back, inputs, outputs, grounds), strict=True)
    problem.charge(60 * problem.pairs)
    if (match := float(np.mean(matches))) >= LEAST_MATCH:
        yield before(goal, "last crop", step, scope.arena.grids(wholes), match=match)


def _put_back(source: Grid, output: Grid, ground: int) -> tuple[Grid, float]:
    """`output` on a ground of the size of `source`, and the share of the smaller figure that the other covers."""
    windows, solid = sliding_window_view(source, output.shape), output != ground
    under = windows[:, :, solid]
    covered = (under != ground).sum(axis=2)
    # A cell counts once for lying on the figure, and again for having its colour.
    y, x = np.unravel_index((covered + (under == output[solid]).sum(axis=2)).argmax(), covered.shape)
    whole = np.full_like(source, ground)
    whole[y : y + output.shape[0], x : x + output.shape[1]] = output
    return whole, covered[y, x] / max(min(solid.sum(), (source != ground).sum()), 1)
