"""Moving a piece to where it belongs."""

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, Piece, blank, cell, draw, like, nothing, zeros
from kernel.dsl.primitives.colours import recolour
from kernel.dsl.primitives.copies import Freedom
from kernel.dsl.primitives.geometry import crop, turn
from kernel.dsl.primitives.relations import gaps
from kernel.dsl.primitives.segments import components
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Direction, Image, Layers, Mask, Number, Turn, Vector
from kernel.grid import Grid
from kernel.jit import helper

MAX_PLACED = 100
"""Cells in the box of a piece whose place is searched for."""
MAX_KINDS, MAX_TRIALS = 8, 6000
"""`cover` takes so many pieces, and tries so many placements in all."""


@primitive
def dock(image: Image, frame: Mask, side: Direction) -> Image:
    """Move straight to a side or corner of `frame`, inside it."""
    y = frame.y + (frame.cells.shape[0] - image.cells.shape[0]) * (side.y > 0)
    x = frame.x + (frame.cells.shape[1] - image.cells.shape[1]) * (side.x > 0)
    return Piece(image.cells, y if side.y else image.y, x if side.x else image.x)


@primitive
def separation(image: Image, other: Image) -> Number:
    """The number of steps, straight or diagonal, from one box to another."""
    gap = gaps(image, other)
    return max(abs(gap.y), abs(gap.x))


@primitive
def sweep(image: Image, by: Vector) -> Image:
    """All that the image passes over in a straight move of any slope."""
    steps, top, left = max(abs(by.y), abs(by.x), 1), min(by.y, 0), min(by.x, 0)
    out = blank(image.cells.shape[0] + abs(by.y), image.cells.shape[1] + abs(by.x))
    for k in range(steps + 1 if out.size else 0):
        y, x = (2 * k * by.y + steps) // (2 * steps), (2 * k * by.x + steps) // (2 * steps)
        draw(out, image.cells, y - top, x - left)
    return Piece(out, image.y + top, image.x + left)


@primitive
def hinge(line: Mask) -> Turn:
    """The mirror whose axis runs along `line`, straight or diagonal."""
    cells = crop(line).cells
    if cells.shape[0] != cells.shape[1]:
        return Turn.FLIP_X.value if cells.shape[0] > cells.shape[1] else Turn.FLIP_Y.value  # type: ignore[return-value]
    return Turn.ANTITRANSPOSE.value if cell(cells, 0, 0) == CLEAR else Turn.TRANSPOSE.value  # type: ignore[return-value]


@helper
def _merit(cells: Grid, other: Grid, y: int, x: int, matching: bool) -> int:
    """With `cells` at (y, x) of `other`: the cells that agree, or else the sides that touch; 0 on a clash."""
    merit = 0
    for i in range(max(0, -y), min(cells.shape[0], other.shape[0] - y)):
        for j in range(max(0, -x), min(cells.shape[1], other.shape[1] - x)):
            if cells[i, j] != CLEAR and other[y + i, x + j] != CLEAR:
                if not matching or cells[i, j] != other[y + i, x + j]:
                    return 0
                merit += 1
            for k in range(0 if matching or cells[i, j] == CLEAR else 4):
                merit += cell(other, y + i + NEIGHBOURS[k][0], x + j + NEIGHBOURS[k][1]) != CLEAR
    return merit


@helper
def _best_place(image: Image, other: Image, freedom: int, matching: bool) -> Image:
    """Of places with equal merit, the nearest; one cell's merit is chance."""
    best, most, least, core = nothing(), 2, 1 << 30, crop(other)
    for how in range((8 if freedom & 1 else 1) if image.cells.size <= MAX_PLACED and core.cells.size else 0):
        cells = turn(image, how).cells  # type: ignore[arg-type]
        height, width = cells.shape
        for y in range(core.y - height, core.y + core.cells.shape[0] + 1):
            for x in range(core.x - width, core.x + core.cells.shape[1] + 1):
                i, j, far = y - other.y, x - other.x, abs(y - image.y) + abs(x - image.x) + 256 * how
                inside = 0 <= i <= other.cells.shape[0] - height and 0 <= j <= other.cells.shape[1] - width
                if far if matching else inside:
                    merit = _merit(cells, other.cells, i, j, matching)
                    if merit > most or (merit == most and far < least):
                        best, most, least = Piece(cells, y, x), merit, far
    return best


@primitive
def nestle(image: Image, walls: Mask, freedom: Freedom) -> Image:
    """Move, and turn if free to, to the gap in the box of `walls` where it touches them most."""
    return _best_place(image, walls, freedom, False)


@primitive
def register(image: Image, other: Image, freedom: Freedom) -> Image:
    """Move elsewhere, and turn if free to, so that the most solid cells agree with `other` and none disagrees."""
    return _best_place(image, other, freedom, True)


@helper
def _equal(one: Grid, other: Grid) -> bool:
    equal = one.shape == other.shape
    for i in range(one.shape[0] if equal else 0):
        for j in range(one.shape[1]):
            equal &= one[i, j] == other[i, j]
    return equal


@helper
def _lay(out: Grid, labels: Ints, cells: Grid, at: int, colours: Grid) -> bool:
    """Put `colours` on the solid `cells`, their first at index `at`, if all lie in that cell's region.

    The cells must be free in `out`, unless `colours` is empty: that takes the piece away again.
    """
    height, width = out.shape
    first = 0
    while cells[0, first] == CLEAR:
        first += 1
    y, x = at // width, at % width - first
    if x < 0 or y + cells.shape[0] > height or x + cells.shape[1] > width:
        return False
    for writing in range(0 if colours.size else 1, 2):
        for i in range(cells.shape[0]):
            for j in range(cells.shape[1]):
                if cells[i, j] != CLEAR and writing:
                    out[y + i, x + j] = cell(colours, i, j)
                elif cells[i, j] != CLEAR and (
                    out[y + i, x + j] != CLEAR or labels[(y + i) * width + x + j] != labels[at]
                ):
                    return False
    return True


@primitive
def cover(region: Mask, pieces: Layers, freedom: Freedom) -> Image:
    """Tile each connected part of `region` exactly with copies of the pieces, turned if free to, where that can be."""
    out, none, ways = like(region), nothing().cells, 8 if freedom & 1 else 1
    labels, width = components(recolour(region, 1).cells, 0), region.cells.shape[1]
    shapes = [none]
    for kind in range(pieces.length if pieces.length <= MAX_KINDS else 0):
        for how in range(ways):
            cells = turn(crop(member(pieces, kind)), how).cells  # type: ignore[arg-type]
            new = 1 < cells.size <= MAX_PLACED
            for known in shapes:
                new &= not _equal(cells, known)
            if new:
                shapes.append(cells)
    starts, chosen, trials, done = zeros(len(labels) + 1), zeros(len(labels) + 1), MAX_TRIALS, 0
    for first in range(len(labels)):
        if labels[first] <= done:
            continue
        done, depth, starts[0], chosen[0] = labels[first], 0, first, 0
        while depth >= 0 and starts[depth] < len(labels):
            at, chosen[depth], trials = starts[depth], chosen[depth] + 1, trials - 1
            if trials < 0:
                return nothing()
            if chosen[depth] == len(shapes):
                depth -= 1
                if depth >= 0:
                    _lay(out.cells, labels, shapes[chosen[depth]], starts[depth], none)
            elif _lay(out.cells, labels, shapes[chosen[depth]], at, shapes[chosen[depth]]):
                while at < len(labels) and (labels[at] != done or out.cells[at // width, at % width] != CLEAR):
                    at += 1
                depth += 1
                starts[depth], chosen[depth] = at, 0
    return out
