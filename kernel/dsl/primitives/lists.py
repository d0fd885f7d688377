"""Places in a list of layers, and lists that stand side by side."""

from kernel.dsl.piece import CLEAR, NEIGHBOURS, NONE, Ints, Piece, blank, cell, commonest, copy, draw, histogram, zeros
from kernel.dsl.primitives.arithmetic import sorting
from kernel.dsl.primitives.assembly import extent
from kernel.dsl.registry import primitive, total_primitive
from kernel.dsl.store import member
from kernel.dsl.types import Choice, Direction, Image, Layers, Number, Numbers
from kernel.grid import Grid
from kernel.jit import helper

MAX_STACKED = 16
BOX_WEIGHT = 4
"""A cell in another layer's rectangle says more than one that interrupts a line, which may be chance."""


@total_primitive
def otherwise(image: Image, fallback: Image) -> Image:
    """`image`, or `fallback` if that is undefined. After `when` it is a branch."""
    return image if image.cells.size else fallback


@primitive
def index(image: Image, among: Layers) -> Number:
    """The place from 0 of the first layer that has the box of `image`."""
    for at in range(among.length):
        other = member(among, at)
        if other.y == image.y and other.x == image.x and other.cells.shape == image.cells.shape:
            return at
    return NONE


@primitive
def advance(layers: Layers, steps: Number) -> Choice:
    """The layers from the one at `steps` on, and then those before it."""
    chosen = zeros(layers.length)
    for at in range(layers.length):
        chosen[at] = (at + steps) % layers.length
    return chosen


@primitive
def sort_by(layers: Layers, keys: Numbers) -> Choice:
    """Sort by one number for each layer, the least first."""
    return sorting(keys.arena[keys.first : keys.first + (keys.length if keys.length == layers.length else 0)])


@primitive
def recode(image: Image, old: Layers, new: Layers) -> Image:
    """Paint the main colour of each `old` layer in that of the `new` layer at the same place; the first pair counts."""
    out, names = copy(image), zeros(CLEAR + 1)
    for colour in range(len(names)):
        names[colour] = colour
    for at in range(min(old.length, new.length) - 1, -1, -1):
        names[commonest(histogram(member(old, at).cells))] = commonest(histogram(member(new, at).cells))
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            if out.cells[i, j] != CLEAR:
                out.cells[i, j] = names[out.cells[i, j]]
    return out


@primitive
def space_out(layers: Layers, side: Direction, gap: Number) -> Image:
    """Put the layers in a row or column, flush with `side`, with `gap` cells between them."""
    axis, length, depth = 1 if side.y else 0, -gap, 0
    for at in range(layers.length):
        shape = member(layers, at).cells.shape
        length, depth = length + shape[axis] + gap, max(depth, shape[1 - axis])
    out, along = blank(depth, length) if axis else blank(length, depth), 0
    for at in range(layers.length):
        cells = member(layers, at).cells
        across = (depth - cells.shape[1 - axis]) * (side[1 - axis] > 0)
        draw(out, cells, across if axis else along, along if axis else across)
        along += cells.shape[axis] + gap
    return Piece(out, 0, 0)


@helper
def _count_interruptions(owners: Grid, hides: Ints) -> None:
    """Count the cells of each layer that lie in an unbroken line between two cells of another."""
    for i in range(owners.shape[0]):
        for j in range(owners.shape[1]):
            for axis in range(4 if owners[i, j] != CLEAR else 0):
                dy, dx = NEIGHBOURS[2 * axis]
                own, met, length = cell(owners, i, j), cell(owners, i + dy, j + dx), 1
                while met != CLEAR and met != own:
                    length += 1
                    met = cell(owners, i + length * dy, j + length * dx)
                # Only a line that has come some way is interrupted; others just turn a corner.
                for k in range(1, length if met == own and cell(owners, i - dy, j - dx) == own else 0):
                    hides[owners[i + k * dy, j + k * dx] * MAX_STACKED + own] += 1


@helper
def _count_intrusions(owners: Grid, own: int, hides: Ints) -> None:
    """If one layer's box is all solid, or its rim is and holds all of it, count the cells of each other layer there."""
    (height, width), counts, rim = owners.shape, zeros(CLEAR + 1), zeros(CLEAR + 1)
    for i in range(height):
        for j in range(width):
            counts[owners[i, j]] += 1
            rim[owners[i, j]] += i == 0 or j == 0 or i == height - 1 or j == width - 1
    if rim[own] == counts[own]:
        counts = rim
    for other in range(0 if counts[CLEAR] else MAX_STACKED):
        hides[other * MAX_STACKED + own] += BOX_WEIGHT * counts[other]


@primitive
def stacking(layers: Layers) -> Choice:
    """The layers from the lowest to the topmost, judged by whose lines and rectangles hide whose."""
    whole, hides = extent(layers), zeros(MAX_STACKED * MAX_STACKED)
    count = layers.length if layers.length <= MAX_STACKED and whole.cells.size else 0
    for at in range(count):
        piece = member(layers, at)
        for i in range(piece.cells.shape[0]):
            for j in range(piece.cells.shape[1]):
                if piece.cells[i, j] != CLEAR:
                    whole.cells[piece.y - whole.y + i, piece.x - whole.x + j] = at
    _count_interruptions(whole.cells, hides)
    for at in range(count):
        piece = member(layers, at)
        y, x = piece.y - whole.y, piece.x - whole.x
        _count_intrusions(whole.cells[y : y + piece.cells.shape[0], x : x + piece.cells.shape[1]], at, hides)
    chosen, taken = zeros(count), zeros(count)
    for place in range(count):
        least = 1 << 30
        for at in range(count):
            hidden = 0
            for other in range(count):
                hidden += max(hides[at * MAX_STACKED + other] - hides[other * MAX_STACKED + at], 0) * (1 - taken[other])
            if not taken[at] and hidden < least:
                chosen[place], least = at, hidden
        taken[chosen[place]] = 1
    return chosen
