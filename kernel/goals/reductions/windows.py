"""Windows: outputs that are a part of the input, painted on or rearranged. What they keep says which part."""

from functools import partial

import numpy as np

from kernel.bank.entries import Candidates, Entry, shortest, values_of
from kernel.dsl.terms import BACKGROUND, INPUT, Term, call, let
from kernel.fit.distances import mismatch
from kernel.fit.problem import backgrounds, grids_of, numbers
from kernel.goals.fitters.images import sized_bank, try_images
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.canvases import on_canvas
from kernel.goals.reductions.context import in_context

MOST_POSED = 2
LEAST_KEPT = 0.35
"""Of the outputs' cells, a window must have this share right already."""


@method("canvases")
def windows(goal: Goal) -> Work:
    problem = goal.problem
    if goal.aligned or (problem.output_shapes > problem.shapes([problem.canvas])[0, : problem.pairs]).any():
        return
    yield Step("windows")
    problem, bank = goal.problem, sized_bank(goal)
    images = _sized(goal, shortest(bank["WHOLE_IMAGE"] + bank["WINDOW_IMAGE"] + bank["SIZED_IMAGE"]))
    try_images(goal, Candidates.of(bank["WINDOW_IMAGE"]))
    for rank, one in enumerate(_rearranged(goal, images)[:MOST_POSED]):
        yield on_canvas(goal, _at_origin(one.term), one.bits, "rearranged", rank=rank)
        yield in_context(goal, _at_origin(one.term), one.bits, "rearranged", rank=rank, context=1)
    found = [one for one in images if problem.scope.apply("cut", problem.canvas, one.value) == one.value]
    problem.charge(2 * len(images))
    wrong = mismatch(problem.words, values_of(found), problem.outputs, problem.pairs)[0]
    kept = 1 - wrong / problem.output_shapes.prod(axis=1).sum()
    for rank, at in enumerate(np.flatnonzero(kept >= kept.max(initial=LEAST_KEPT))[:MOST_POSED].tolist()):
        window, facts = found[at], {"rank": rank, "kept": kept[at]}
        yield on_canvas(goal, _at_origin(window.term), window.bits, "window", **facts)
        inputs = grids_of(problem.scope, window.value, problem.scope.size)
        if (background := backgrounds(inputs)[0]) != goal.definitions.background:
            examples, wrap = goal.examples._replace(inputs=inputs), partial(let, INPUT.data, _at_origin(window.term))
            yield goal.reduced("window", examples, background, wrap, window.bits, alone=1, **facts)


def _at_origin(image: Term) -> Term:
    return call("at_origin", image)


def _sized(goal: Goal, images: list[Entry]) -> list[Entry]:
    return [images[at] for at in goal.problem.sized_right(values_of(images)).tolist()]


def _rearranged(goal: Goal, images: list[Entry]) -> list[Entry]:
    """Those with as many cells of each colour as the outputs, the background aside."""
    problem, scope = goal.problem, goal.problem.scope
    ground = scope.value(BACKGROUND)
    for colour in np.unique(np.concatenate([grid.ravel() for grid in goal.examples.outputs])).tolist():
        if (ink := scope.arena.number(colour)) != ground:
            counted = [scope.apply("count_colour", image, ink) for image in (*values_of(images), problem.outputs)]
            problem.charge(len(counted))
            counts = numbers(problem.words, np.array(counted), problem.pairs)
            images = [images[at] for at in np.flatnonzero((counts[:-1] == counts[-1]).all(axis=1)).tolist()]
    return images
