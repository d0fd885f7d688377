"""Lines whose course depends on what they meet."""

from enum import IntEnum

import numpy as np

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, Step, cell, like, sign, zeros
from kernel.dsl.primitives.geometry import crop
from kernel.dsl.registry import primitive
from kernel.dsl.types import Direction, Field, Image
from kernel.grid import Grid
from kernel.jit import helper

MAX_STEPS = 1500
_Y, _X, _DY, _DX, _COLOUR, _BEFORE = range(6)


class Reaction(IntEnum):
    """What a walker does at an obstacle. To dodge is to step aside, and to fork is to veer both ways."""

    HALTING = 0
    CROSSING = 1
    CROSSING_DYED = 2
    REBOUNDING = 3
    REBOUNDING_DYED = 4
    VEERING_LEFT = 5
    VEERING_RIGHT = 6
    FORKING = 7
    DODGING_LEFT = 8
    DODGING_RIGHT = 9
    DODGING = 10
    ARRIVING = 11


@primitive
def obstacle(image: Image, reaction: Reaction) -> Field:
    """The solid cells as obstacles for `roam`: ten times the number of `reaction`, plus the colour."""
    out = like(image)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            if image.cells[i, j] < 10:
                out.cells[i, j] = 10 * reaction + image.cells[i, j]
    return out


@helper
def _visit(steps: Ints, seen: Ints, count: int, at: Step, toward: Step, colour: int, before: int) -> int:
    """Add a step, unless it leaves the box or has been taken. Returns the number of steps."""
    flag = 1 << (3 * toward.y + toward.x + 4)
    if count == MAX_STEPS or not (0 <= at.y < len(seen) and 0 <= at.x < seen.shape[1]) or seen[at.y, at.x] & flag:
        return count
    seen[at.y, at.x] |= flag
    steps[count, _Y], steps[count, _X], steps[count, _DY], steps[count, _DX] = at.y, at.x, toward.y, toward.x
    steps[count, _COLOUR], steps[count, _BEFORE] = colour, before
    return count + 1


@helper
def _away(cells: Grid, i: int, j: int) -> Step:
    """At the end of a line, the direction in which it runs out; elsewhere (0, 0). Sides count before corners."""
    found, count = Step(0, 0), 0
    for k in range(8):
        dy, dx = NEIGHBOURS[k]
        if cell(cells, i + dy, j + dx) != CLEAR and (k < 4 or not count or found.y * found.x):
            found, count = Step(-dy, -dx), count + 1
    return found if count == 1 else Step(0, 0)


@helper
def _start(steps: Ints, seen: Ints, image: Image, frame: Field, toward: Step) -> int:
    (height, width), front, count = image.cells.shape, -1000, 0
    for at in range(height * width):
        if image.cells[at // width, at % width] != CLEAR:
            front = max(front, at // width * toward.y + at % width * toward.x)
    for at in range(height * width):
        i, j = at // width, at % width
        if image.cells[i, j] != CLEAR and i * toward.y + j * toward.x == front:
            way, place = (
                toward if toward.y or toward.x else _away(image.cells, i, j),
                Step(image.y - frame.y + i, image.x - frame.x + j),
            )
            if way.y or way.x:
                count = _visit(steps, seen, count, place, way, image.cells[i, j] + 0, -1)
    return count


@helper
def _rebounds(met: int) -> bool:
    return Reaction.REBOUNDING <= met // 10 <= Reaction.REBOUNDING_DYED


@helper
def _advance(steps: Ints, seen: Ints, count: int, index: int, cells: Grid) -> int:
    """Add the steps that follow the one at `index`. A turn is a step that stays in its cell."""
    y, x, dy, dx, colour = (
        steps[index, _Y],
        steps[index, _X],
        steps[index, _DY],
        steps[index, _DX],
        steps[index, _COLOUR],
    )
    met, back = cell(cells, y + dy, x + dx), Step(-dy, -dx)
    below, beside = cell(cells, y + dy, x), cell(cells, y, x + dx)
    if dy and dx and (_rebounds(below) or _rebounds(beside)):
        met = below if _rebounds(below) else beside
        back = Step(-dy if _rebounds(below) else dy, -dx if _rebounds(beside) else dx)
    reaction = met // 10
    if reaction == Reaction.CROSSING_DYED or reaction == Reaction.REBOUNDING_DYED:
        colour = met % 10
    if met == CLEAR or Reaction.CROSSING <= reaction <= Reaction.CROSSING_DYED:
        return _visit(steps, seen, count, Step(y + dy, x + dx), Step(dy, dx), colour, index)
    if _rebounds(met):
        return _visit(steps, seen, count, Step(y, x), back, colour, index)
    for side in range(2 if Reaction.VEERING_LEFT <= reaction <= Reaction.DODGING else 0):
        aside, hand = Step(dx, -dy) if side else Step(-dx, dy), (reaction - Reaction.VEERING_LEFT) % 3
        at = Step(y + aside.y, x + aside.x)
        if hand != 1 - side and cell(cells, at.y, at.x) == CLEAR:
            count = _visit(
                steps, seen, count, at, aside if reaction <= Reaction.FORKING else Step(dy, dx), colour, index
            )
    return count


@primitive
def roam(image: Image, obstacles: Field, toward: Direction) -> Image:
    """As `ray`, among `obstacles`; toward (0, 0), from the ends of a line. Once a way arrives, only that is drawn."""
    out, steps = like(obstacles), np.empty((MAX_STEPS, 6), np.int64)
    seen = zeros(out.cells.size).reshape(out.cells.shape)
    starts = count = _start(steps, seen, image, obstacles, Step(sign(toward.y), sign(toward.x)))
    index, arrived = 0, False
    while index < count and not arrived:
        ahead = cell(obstacles.cells, steps[index, _Y] + steps[index, _DY], steps[index, _X] + steps[index, _DX])
        arrived = ahead // 10 == Reaction.ARRIVING
        count, index = _advance(steps, seen, count, index, obstacles.cells), index + 1
    index -= 1
    while index >= starts:
        if out.cells[steps[index, _Y], steps[index, _X]] == CLEAR:
            out.cells[steps[index, _Y], steps[index, _X]] = steps[index, _COLOUR]
        index = steps[index, _BEFORE] if arrived else index - 1
    return crop(out)
