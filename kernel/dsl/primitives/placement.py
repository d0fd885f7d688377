"""Moving a piece to where it belongs."""

from kernel.dsl.piece import CLEAR, Ints, Piece, blank, cell, copy, draw, histogram, like, nothing, zeros
from kernel.dsl.primitives.arithmetic import sorting
from kernel.dsl.primitives.copies import Freedom
from kernel.dsl.primitives.geometry import crop, turn
from kernel.dsl.primitives.relations import gaps
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Direction, Image, Layers, Mask, Number, Turn, Vector
from kernel.grid import Grid
from kernel.jit import helper, lean_helper, popcount

MAX_PLACED = 100
"""Cells in the box of a piece whose place is searched for."""
MAX_REGISTERED = 16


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
def _row_masks(cells: Grid) -> Ints:
    """A bit for each solid cell of a row, with an empty row before and after."""
    masks = zeros(cells.shape[0] + 2)
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            masks[i + 1] |= (cells[i, j] != CLEAR) << j
    return masks


@lean_helper
def _contacts(rows: Ints, walls: Ints, y: int, x: int) -> int:
    """With the `rows` of a piece at (y, x) of `walls`: the sides that touch; 0 on a clash."""
    count = 0
    for i in range(1, len(rows) - 1):
        own, level = rows[i] << x, walls[y + i]
        if own & level:
            return 0
        count += popcount(own & walls[y + i - 1]) + popcount(own & walls[y + i + 1])
        count += popcount(own & level << 1) + popcount(own << 1 & level)
    return count


@primitive
def nestle(image: Image, walls: Mask, freedom: Freedom) -> Image:
    """Move, and turn if free to, to the gap in the box of `walls` where it touches them most."""
    best, most, least, masks = nothing(), 2, 1 << 30, _row_masks(walls.cells)
    for how in range((8 if freedom & 1 else 1) if image.cells.size <= MAX_PLACED else 0):
        cells = turn(image, how).cells  # type: ignore[arg-type]
        rows = _row_masks(cells)
        for i in range(walls.cells.shape[0] - cells.shape[0] + 1):
            for j in range(walls.cells.shape[1] - cells.shape[1] + 1):
                y, x, count = walls.y + i, walls.x + j, _contacts(rows, masks, i, j)
                far = abs(y - image.y) + abs(x - image.x) + 256 * how
                if count > most or (count == most and far < least):
                    best, most, least = Piece(cells, y, x), count, far
    return best


@helper
def _registers(cells: Grid, marks: Grid, y: int, x: int, marked: Ints) -> bool:
    """With `cells` at (y, x): whether those of a `marked` colour lie on their like, and the others on no mark."""
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            if cells[i, j] < 10 and cell(marks, y + i, x + j) != (cells[i, j] if marked[cells[i, j]] else CLEAR):
                return False
    return True


@helper
def _registered(image: Image, marks: Grid, marked: Ints, turning: bool) -> Image:
    """At the first place in `marks` that suits it. Rotations go before mirror images."""
    for how in (0, 5, 6, 3, 1, 2, 4, 7):
        cells, first = turn(image, how).cells, 0  # type: ignore[arg-type]
        width = cells.shape[1]
        while cells[first // width, first % width] > 9 or not marked[cells[first // width, first % width]]:
            first += 1
        i, j = first // width, first % width
        for y in range(-i, marks.shape[0] - i):
            for x in range(-j, marks.shape[1] - j):
                if marks[y + i, x + j] == cells[i, j] and _registers(cells, marks, y, x, marked):
                    return Piece(cells, y, x)
        if not turning:
            break
    return nothing()


@primitive
def register(layers: Layers, marks: Image, freedom: Freedom) -> Image:
    """Lay each layer, turned if free to, where its cells of the colours of `marks` meet them. Each mark serves once."""
    out, left, marked = like(marks), copy(marks).cells, histogram(marks.cells)
    lead = zeros(layers.length if layers.length <= MAX_REGISTERED else 0)
    for index in range(len(lead)):
        counts = histogram(member(layers, index).cells)
        for colour in range(10):
            lead[index] -= counts[colour] if marked[colour] else 0
    for index in sorting(lead):  # A layer with few marks would fit the place of one with more.
        if lead[index]:
            piece = _registered(member(layers, index), left, marked, freedom & 1 > 0)
            draw(out.cells, piece.cells, piece.y, piece.x)
            for i in range(left.shape[0]):
                for j in range(left.shape[1]):
                    left[i, j] = left[i, j] if out.cells[i, j] == CLEAR else CLEAR
    return out
