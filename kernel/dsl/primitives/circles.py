"""Centres, and what spreads around them."""

import math
from enum import IntEnum

from kernel.dsl.piece import CLEAR, Piece, blank, commonest, histogram, like, nothing, sign
from kernel.dsl.primitives.geometry import doubled_centre
from kernel.dsl.primitives.topology import grow
from kernel.dsl.registry import primitive
from kernel.dsl.types import Axes, Direction, Field, Image, Mask, Number
from kernel.jit import helper

MAX_SWELLING = 15


class Rounding(IntEnum):
    ROUNDED_DOWN = 0
    ROUNDED = 1
    ROUNDED_UP = 2


@helper
def _rounded(number: float, rounding: int) -> int:
    return math.ceil(number) if rounding == Rounding.ROUNDED_UP else math.floor(number + rounding / 2)


@helper
def _dot(image: Image, i: int, j: int) -> Image:
    cells = blank(1, 1)
    cells[0, 0] = commonest(histogram(image.cells))
    return Piece(cells, image.y + i, image.x + j)


@primitive
def middle(image: Image) -> Image:
    """The middle cell of the box, or the lower right of several, in the main colour."""
    return _dot(image, image.cells.shape[0] // 2, image.cells.shape[1] // 2)


@primitive
def centroid(image: Image, rounding: Rounding) -> Image:
    """The cell at the centre of mass, in the main colour."""
    y = x = area = 0
    for i in range(image.cells.shape[0]):
        for j in range(image.cells.shape[1]):
            if image.cells[i, j] != CLEAR:
                y, x, area = y + i, x + j, area + 1
    return _dot(image, _rounded(y / area, rounding), _rounded(x / area, rounding)) if area else nothing()


@primitive
def radius(frame: Mask, pivot: Mask, rounding: Rounding) -> Field:
    """The Euclidean distance of each cell of `frame` from the centre of `pivot`."""
    out, centre = like(frame), doubled_centre(pivot)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            y, x = (frame.y + i) - centre.y / 2, (frame.x + j) - centre.x / 2
            out.cells[i, j] = _rounded(min(math.sqrt(y * y + x * x), CLEAR), rounding)
    return out


@primitive
def disc(image: Image, radius: Number) -> Image:
    """The cells within a Euclidean `radius` of the centre of the box, in the main colour."""
    centre, colour = doubled_centre(image), commonest(histogram(image.cells))
    cells = blank(2 * radius + 1 - centre.y % 2, 2 * radius + 1 - centre.x % 2)
    height, width = cells.shape
    for i in range(height):
        for j in range(width):
            y, x = 2 * i - height + 1, 2 * j - width + 1
            cells[i, j] = colour if y * y + x * x <= 4 * radius * radius else CLEAR
    return Piece(cells, (centre.y - height + 1) // 2, (centre.x - width + 1) // 2)


@primitive
def swell(image: Image, axes: Axes, steps: Number) -> Image:
    """`grow`, so many times."""
    if not 0 <= steps <= MAX_SWELLING:
        return nothing()
    for _ in range(steps):
        image = grow(image, axes) if image.cells.size else image
    return image


@primitive
def spiral(start: Mask, frame: Mask, toward: Direction, pitch: Number) -> Field:
    """Number the legs of a spiral from `start` until it leaves `frame`: clockwise, or for a negative `pitch` not."""
    out, centre = like(frame), doubled_centre(start)
    y, x, dy, dx = centre.y // 2 - frame.y, centre.x // 2 - frame.x, sign(toward.y), sign(toward.x)
    for leg in range(CLEAR if pitch and (dy or dx) else 0):
        for _ in range((leg // 2 + 1) * abs(pitch)):
            if not (0 <= y < out.cells.shape[0] and 0 <= x < out.cells.shape[1]):
                return out
            out.cells[y, x] = leg
            y, x = y + dy, x + dx
        dy, dx = (dx, -dy) if pitch > 0 else (-dx, dy)
    return nothing()
