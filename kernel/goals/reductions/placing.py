"""Placing: the output is a picture on a plain ground, or new on the canvas. Its place is fitted, and it is the goal."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.bank.entries import Entry, entry, values_of
from kernel.dsl.arena import Value
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.terms import BACKGROUND, GRID, Term, call, literal, number, vector
from kernel.fit.problem import grids_of, numbers
from kernel.fit.sizes import lengths, sizes
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.last_steps import OUTPUT, before, output_bank, reads_its_input
from kernel.prior import costs

MARGINS = (1, 2, 3)
_STAND_IN = np.zeros((1, 1), np.uint8)
"""For the picture on a test input, so that a place is undefined there only if what it refers to is."""


@method()
def placing(goal: Goal) -> Work:
    if {"placing", "new cells"} & set(goal.route) or not reads_its_input(goal):
        return
    yield Step("placing")
    problem, scope = goal.problem, goal.problem.scope
    for ground in _grounds(goal):
        picture = scope.apply("crop", scope.apply("strip", problem.outputs, ground.value))
        yield from _pose(goal, "placing", picture, ground)
    if goal.aligned:
        picture = scope.apply("crop", scope.apply("differ", problem.outputs, problem.canvas))
        yield from _pose(goal, "new cells", picture, entry(scope, BACKGROUND))


def _grounds(goal: Goal) -> list[Entry]:
    """The background, and the colour of the outputs' rims if that is another."""
    problem, scope = goal.problem, goal.problem.scope
    colours = [entry(scope, BACKGROUND), *goal.bank["OUTPUT_COLOUR"], *goal.bank["TINT"]]
    rim = output_bank(goal, problem.outputs).scope.value(call("colour_of", OUTPUT, literal("rim")))
    found = numbers(problem.words, np.append(values_of(colours), rim), problem.pairs)
    return [colours[at] for at in sorted({0, int((found[:-1] == found[-1]).all(axis=1).argmax())})]


def _pose(goal: Goal, reduction: str, picture: Value, ground: Entry) -> Iterator[Goal]:
    problem, scope = goal.problem, goal.problem.scope
    shapes = problem.shapes([picture])[0, : problem.pairs]
    if not shapes.all() or (shapes == problem.output_shapes).all():
        return
    filled = grids_of(scope, scope.apply("fill", picture, ground.value), problem.pairs)
    wanted = scope.arena.grids(filled + [_STAND_IN] * (scope.size - problem.pairs))
    bank = output_bank(goal, wanted, "AMOUNT", "HUE")
    amounts = bank["EXTENT"] + bank["AMOUNT"]
    found = [entry(scope, call("size", GRID))] if goal.aligned else sizes(problem, amounts, [], bank.scope)
    bank.pools["SIZE"] = found[:1]
    steps = [call("fill", call("at_origin", call("pad", OUTPUT, number(margin))), ground.term) for margin in MARGINS]
    for size, place in product(bank["SIZE"], _places(goal, bank, picture, amounts)):
        if reduction == "placing":
            blank = call("wash", GRID, ground.term) if goal.aligned else call("plain", size.term, ground.term)
            # Some places have the size of the output already.
            steps += [call("overlay", blank, place), call("fill", place, ground.term)]
        else:
            steps += [call("overlay", GRID, place), call("overlay", GRID, call("strip", place, BACKGROUND))]
    for step in sorted(steps, key=costs.bits):
        problem.charge(8)
        if problem.is_output(bank.scope.value(step)):
            step = step.args[0] if step.op == "fill" and ground.value == scope.arena.number(0) else step
            facts = {"share": float(shapes.prod(axis=1).sum() / problem.output_shapes.prod(axis=1).sum())}
            yield before(goal, reduction, step, wanted, kept=_kept(goal, picture), **facts)
            return


def _places(goal: Goal, bank: Bank, picture: Value, amounts: list[Entry]) -> list[Term]:
    """The picture, moved to where the outputs have it: by an anchor, a fixed way from one, or by two numbers."""
    problem = goal.problem
    placed = [one for recipe in cookbook()["PLACED"] for one in bank.expand(recipe)]
    placed = [one for one, shapes in zip(placed, problem.shapes(values_of(placed)), strict=True) if shapes.all()]
    wanted, *corners = _corners(goal, [picture, *values_of(placed).tolist()])
    found = []
    for one, corner in zip(placed, corners, strict=True):
        offsets = wanted - corner
        if (offsets == offsets[0]).all():
            found.append(call("move", one.term, vector(*offsets[0].tolist())) if offsets.any() else one.term)
    amounts = amounts + bank["COORDINATE"]
    known = numbers(problem.words, values_of(amounts), problem.pairs)
    rows, columns = (lengths(amounts, known, wanted[:, axis])[:2] for axis in range(2))
    return found + [call("move", OUTPUT, call("by", *pair)) for pair in product(rows, columns)]


def _corners(goal: Goal, images: list[Value]) -> Ints:
    """Of the box around each image's solid cells, on each pair: its row and column."""
    problem, scope = goal.problem, goal.problem.scope
    axes = [scope.value(literal(axis)) for axis in ("row", "column")]
    measures = [scope.apply("measure", scope.apply("crop", image), axis) for image in images for axis in axes]
    problem.charge(2 * len(measures))
    return numbers(problem.words, np.array(measures), problem.pairs).reshape(len(images), 2, -1).transpose(0, 2, 1)


def _kept(goal: Goal, picture: Value) -> float:
    """The share of the picture that the canvas has in the same place. Rules that paint do better if it is large."""
    scope, pairs = goal.problem.scope, goal.problem.pairs
    kept, whole = (
        sum(int((cells != CLEAR).sum()) for cells in grids_of(scope, image, pairs))
        for image in (scope.apply("same", picture, goal.problem.canvas), picture)
    )
    return kept / whole
