"""Joins: the outputs have a known image at one end, and the rest of them is the goal."""

import math
from collections.abc import Iterator

import numpy as np

from kernel.bank.entries import Entry, values_of
from kernel.dsl.terms import BACKGROUND, call, literal
from kernel.fit.problem import grids_of, numbers
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.last_steps import OUTPUT, before, output_bank, reads_its_input
from kernel.grid import Grid

MOST_JOINS, MOST_POSED = 2, 2
LEAST_CELLS = 3
"""An end with fewer solid cells a pair may be there by chance."""
SIDES = {"down": (0, False), "right": (1, False), "up": (0, True), "left": (1, True)}
"""Where the rest lies: its axis, and whether it comes first."""


@method()
def joins(goal: Goal) -> Work:
    if goal.aligned or goal.route.count("join") >= MOST_JOINS or "flips" in goal.route or not reads_its_input(goal):
        return
    yield Step("joins")
    problem, scope = goal.problem, goal.problem.scope
    posed = 0
    for cells, end, side, rests in sorted(_ends(goal), key=lambda found: found[1].bits - found[0]):
        step = problem.on_background(call("append", end.term, OUTPUT, literal(side)))
        whole = scope.arena.grids(rests + rests[:1] * (scope.size - problem.pairs))
        figure = scope.apply("crop", scope.apply("strip", whole, scope.value(BACKGROUND)))
        # A rest that is narrower than the end has been padded by the join.
        for rest in (scope.apply("fill", figure, scope.value(BACKGROUND)), whole):
            if posed < MOST_POSED and problem.is_output(output_bank(goal, rest).scope.value(step)):
                yield before(goal, "join", step, rest, rank=posed, cells=math.log2(cells) / 2 - 2)
                posed += 1
                break


def _ends(goal: Goal) -> Iterator[tuple[int, Entry, str, list[Grid]]]:
    """Images at an end of every output: each with its solid cells, the side of the rest, and the rests."""
    problem, scope, ends = (
        goal.problem,
        goal.problem.scope,
        output_bank(goal, goal.problem.outputs, "SMALL", "BOX")["END"],
    )
    outputs, ground = grids_of(scope, problem.outputs, problem.pairs), scope.value(BACKGROUND)
    grounds, shapes = numbers(problem.words, np.array([ground]), problem.pairs)[0], problem.shapes(values_of(ends))
    room = problem.output_shapes - shapes[:, : problem.pairs]
    for index in np.flatnonzero(shapes.all(axis=(1, 2)) & (room >= 0).all(axis=(1, 2))).tolist():
        pieces = grids_of(scope, scope.apply("fill", ends[index].value, ground), problem.pairs)
        problem.charge(15)
        for side, (axis, first) in SIDES.items():
            rests = []
            for output, piece, colour in zip(outputs, pieces, grounds, strict=True):
                if (rest := _rest(output, piece, colour, axis, first)) is None:
                    break
                rests.append(rest)
            else:
                cells = sum(int((piece != colour).sum()) for piece, colour in zip(pieces, grounds, strict=True))
                if cells >= LEAST_CELLS * problem.pairs:
                    yield cells, ends[index], side, rests


def _rest(output: Grid, end: Grid, ground: int, axis: int, first: bool) -> Grid | None:
    if axis:
        rest = _rest(output.T, end.T, ground, 0, first)
        return None if rest is None else rest.T
    height, width = end.shape
    band, rest = (output[-height:], output[:-height]) if first else (output[:height], output[height:])
    return rest if rest.size and (band[:, :width] == end).all() and (band[:, width:] == ground).all() else None
