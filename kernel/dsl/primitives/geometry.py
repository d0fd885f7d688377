"""Turning, moving and cropping."""

from kernel.dsl.piece import CLEAR, CLEAR_WORD, Piece, Step, address, blank, like, nothing, sign, window, zeros
from kernel.dsl.registry import primitive
from kernel.dsl.types import Direction, Image, Mask, Number, Size, Turn, Turns, Vector
from kernel.grid import Grid
from kernel.jit import helper, lean_helper, word_at


@helper
def turned(step: Step, how: int) -> Step:
    y, x = (step.x, step.y) if how & 4 else (step.y, step.x)
    return Step(-y if how & 2 else y, -x if how & 1 else x)


@helper
def inverse(how: int) -> int:
    return 11 - how if how == 5 or how == 6 else how


@primitive
def turn(image: Image, how: Turn) -> Image:
    """Rotate or mirror, keeping the top left corner in place."""
    height, width = image.cells.shape
    if how & 4:
        height, width = width, height
    out = blank(height, width)
    for i in range(height):
        y = height - 1 - i if how & 2 else i
        for j in range(width):
            x = width - 1 - j if how & 1 else j
            out[i, j] = image.cells[x, y] if how & 4 else image.cells[y, x]
    return Piece(out, image.y, image.x)


@lean_helper
def doubled_centre(image: Image) -> Step:
    """Twice the centre of the box, which keeps it whole."""
    return Step(2 * image.y + image.cells.shape[0] - 1, 2 * image.x + image.cells.shape[1] - 1)


@primitive
def reflect(image: Image, pivot: Mask, how: Turn) -> Image:
    """Rotate or mirror about the centre of `pivot`."""
    own, centre = doubled_centre(image), doubled_centre(pivot)
    offset, cells = turned(Step(own.y - centre.y, own.x - centre.x), how), turn(image, how).cells
    return Piece(
        cells, (centre.y + offset.y - cells.shape[0] + 1) // 2, (centre.x + offset.x - cells.shape[1] + 1) // 2
    )


@primitive
def turns(count: Number) -> Turns:
    """The 2 left-right mirror images, the 4 rotations, or else all 8 turns."""
    group = 0b11 if count == 2 else 0b1101001 if count == 4 else 0xFF
    found, length = zeros(8), 0
    for how in range(8):
        if group >> how & 1:
            found[length] = how
            length += 1
    return found[:length]


@primitive
def move(image: Image, by: Vector) -> Image:
    """Translate."""
    return Piece(image.cells, image.y + by.y, image.x + by.x)


@primitive
def shift(image: Image, by: Direction) -> Image:
    """Translate the cells inside their box, losing those that leave it."""
    height, width = image.cells.shape
    return Piece(window(image, image.y - by.y, image.x - by.x, height, width).cells, image.y, image.x)


@primitive
def roll(image: Image, by: Direction) -> Image:
    """Translate the cells inside their box; those that leave it come back on the other side."""
    out = like(image)
    height, width = out.cells.shape
    for i in range(height):
        for j in range(width):
            out.cells[(i + by.y) % height, (j + by.x) % width] = image.cells[i, j]
    return out


@primitive
def at_origin(image: Image) -> Image:
    """Move to the top left corner of the grid."""
    return Piece(image.cells, 0, 0)


@lean_helper
def _solid_box(cells: Grid) -> tuple[int, int, int, int]:
    """Top, left, bottom and right."""
    height, width = cells.shape
    top, left, bottom, right = height, width, 0, 0
    for i in range(height if width < 8 else 0):
        for j in range(width):
            if cells[i, j] != CLEAR:
                top, left, bottom, right = min(top, i), min(left, j), i + 1, max(right, j + 1)
    for start in range(0, width if width >= 8 else 0, 8):
        first, common = min(start, width - 8), CLEAR_WORD
        for i in range(height):
            word = word_at(address(cells, i, first))
            common &= word
            top, bottom = (top, bottom) if word == CLEAR_WORD else (min(top, i), max(bottom, i + 1))
        for j in range(8 if common != CLEAR_WORD else 0):
            if common >> 8 * j & CLEAR != CLEAR:
                left, right = min(left, first + j), max(right, first + j + 1)
    return top, left, bottom, right


@primitive
def crop(image: Image) -> Image:
    """Cut to the box around the solid cells."""
    top, left, bottom, right = _solid_box(image.cells)
    return window(image, image.y + top, image.x + left, bottom - top, right - left)


@primitive
def trim(image: Image, cells: Number) -> Image:
    """Cut `cells` off every side."""
    height, width = image.cells.shape
    return window(image, image.y + cells, image.x + cells, height - 2 * cells, width - 2 * cells)


@primitive
def pad(image: Image, cells: Number) -> Image:
    """Add transparent `cells` on every side."""
    return trim(image, -cells)


@primitive
def part(image: Image, side: Direction, size: Size) -> Image:
    """The part of a given size at a side or corner."""
    height, width = image.cells.shape
    y, x = (height - size.y) * (sign(side.y) + 1) // 2, (width - size.x) * (sign(side.x) + 1) // 2
    return window(image, image.y + y, image.x + x, size.y, size.x)


@primitive
def half(image: Image, side: Direction) -> Image:
    """The half at a side, or the quarter at a corner, without the middle line."""
    height, width = image.cells.shape
    return part(image, side, Step(height // 2 if side.y else height, width // 2 if side.x else width))


@primitive
def mirroring(direction: Direction) -> Turn:
    """The turn that reverses `direction`: a flip, or for a diagonal a half turn."""
    return 2 * (direction.y != 0) + (direction.x != 0)  # type: ignore[return-value]


@primitive
def beside(image: Image, side: Direction) -> Image:
    """The mirror image that adjoins at a side or corner."""
    if not (side.y or side.x):
        return nothing()
    cells = turn(image, mirroring(side)).cells
    return Piece(cells, image.y + side.y * cells.shape[0], image.x + side.x * cells.shape[1])
