"""Cells in an order, and colours laid along it."""

import math
from enum import IntEnum

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, cell, commonest, histogram, like, zeros
from kernel.dsl.primitives.arithmetic import sorting
from kernel.dsl.primitives.assembly import union
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Choice, Field, Image, Layers, Mask
from kernel.grid import Grid
from kernel.jit import helper

MAX_CIRCLED = 128
"""Sorting more cells by their angle would take long."""
ANGLE_STEPS = 4096
"""To the radian."""


class Route(IntEnum):
    """An order of cells: as read, to and fro, in a clockwise spiral, clockwise by angle, or along a line of cells."""

    BY_ROWS = 0
    BY_COLUMNS = 1
    SNAKING = 2
    WINDING_IN = 3
    WINDING_OUT = 4
    CIRCLING = 5
    FOLLOWING = 6


@helper
def _spiral_place(i: int, j: int, height: int, width: int) -> int:
    ring = min(i, j, height - 1 - i, width - 1 - j)
    tall, wide, i, j = height - 2 * ring, width - 2 * ring, i - ring, j - ring
    along = i + j if i == 0 or j == wide - 1 else 2 * (tall + wide - 2) - i - j
    return height * width - tall * wide + along


@helper
def _follow(cells: Grid, found: Ints) -> int:
    """Walk from the first cell with the fewest neighbours, by sides before corners. Returns the walk's length."""
    height, width = cells.shape
    left, here, fewest = zeros(height * width), -1, 1 << 30
    for i in range(height):
        for j in range(width):
            if cells[i, j] != CLEAR:
                left[i * width + j], crowding = 1, 0
                for k in range(8):
                    crowding += (cell(cells, i + NEIGHBOURS[k][0], j + NEIGHBOURS[k][1]) != CLEAR) * (8 if k < 4 else 1)
                if crowding < fewest:
                    here, fewest = i * width + j, crowding
    count = 0
    while here >= 0:
        found[count], left[here], count = here, 0, count + 1
        i, j, here = here // width, here % width, -1
        for k in range(8):
            dy, dx = NEIGHBOURS[k ^ 3]  # Right comes first, so that a ring is walked clockwise.
            if here < 0 and cell(cells, i + dy, j + dx) != CLEAR and left[(i + dy) * width + j + dx]:
                here = (i + dy) * width + j + dx
    return count


@helper
def _visits(cells: Grid, route: int) -> Ints:
    """The solid cells along `route`, each as its index in reading order."""
    height, width = cells.shape
    found, count = zeros(height * width), 0
    if route == Route.FOLLOWING:
        return found[: _follow(cells, found)]
    for i in range(height):
        for j in range(width):
            at = j * height + i if route == Route.BY_COLUMNS else i * width + j
            if route == Route.SNAKING and i & 1:
                at = i * width + width - 1 - j
            elif route == Route.WINDING_IN or route == Route.WINDING_OUT:
                at = _spiral_place(i, j, height, width)
            found[len(found) - 1 - at if route == Route.WINDING_OUT else at] = i * width + j
    for at in found:
        found[count] = at
        count += cells[at // width, at % width] != CLEAR
    if route != Route.CIRCLING:
        return found[:count]
    angles = zeros(count if count <= MAX_CIRCLED else 0)
    for k in range(len(angles)):
        y, x = found[k] // width - (height - 1) / 2, found[k] % width - (width - 1) / 2
        angles[k] = int(ANGLE_STEPS * math.atan2(y, x))
    visits = sorting(angles)
    for k in range(len(visits)):
        visits[k] = found[visits[k]]
    return visits


@primitive
def tour(mask: Mask, route: Route) -> Field:
    """Number the solid cells along `route`, from 0."""
    out, visits = like(mask), _visits(mask.cells, route)
    width = out.cells.shape[1]
    for k in range(min(len(visits), CLEAR)):
        out.cells[visits[k] // width, visits[k] % width] = k
    return out


@primitive
def order(layers: Layers, route: Route) -> Choice:
    """The layers as `route` comes upon them; `by_rows` is the order of first appearance."""
    whole = union(layers)
    visits, (height, width) = _visits(whole.cells, route), whole.cells.shape
    lead, keys = zeros(height * width), zeros(layers.length if len(visits) else 0)
    for k in range(len(visits)):
        lead[visits[k]] = k - len(visits)
    for index in range(len(keys)):
        piece = member(layers, index)
        for i in range(piece.cells.shape[0]):
            for j in range(piece.cells.shape[1]):
                if piece.cells[i, j] != CLEAR:
                    keys[index] = min(keys[index], lead[(piece.y - whole.y + i) * width + piece.x - whole.x + j])
    return sorting(keys)


@primitive
def pour(layers: Layers, into: Mask, route: Route) -> Image:
    """Write the solid cells of the layers, one after another, into the solid cells of `into` along `route`."""
    out, visits, count = like(into), _visits(into.cells, route), 0
    width = out.cells.shape[1]
    for index in range(layers.length):
        cells = member(layers, index).cells
        for i in range(cells.shape[0]):
            for j in range(cells.shape[1]):
                if cells[i, j] != CLEAR and count < len(visits):
                    out.cells[visits[count] // width, visits[count] % width] = cells[i, j]
                    count += 1
    return out


@primitive
def cycle(field: Field, layers: Layers) -> Image:
    """Give the numbers 0, 1, 2 and so on the main colours of the layers, over and over."""
    out, colours = like(field), zeros(layers.length)
    for index in range(layers.length):
        colours[index] = commonest(histogram(member(layers, index).cells))
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            if field.cells[i, j] != CLEAR:
                out.cells[i, j] = colours[field.cells[i, j] % layers.length]
    return out
