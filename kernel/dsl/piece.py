"""Pieces and vectors, as compiled code holds them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.grid import MAX_SIDE, Grid
from kernel.jit import helper

CLEAR = 255
"""The transparent cell, which is not black."""
NONE = -(1 << 20)
"""The undefined number."""

Ints = NDArray[np.int64]


class Piece(NamedTuple):
    """Cells, and the position of their top left corner in the grid they were cut from. No cells means undefined."""

    cells: Grid
    y: int
    x: int


class Step(NamedTuple):
    """A direction, an offset or a size."""

    y: int
    x: int


NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1))
"""The four sides, then the four corners; opposite directions stand together."""


@helper
def blank(height: int, width: int) -> Grid:
    """Transparent cells, or none at all if the size is out of range."""
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        height = width = 0
    cells = np.empty((height, width), np.uint8)
    for i in range(height):
        for j in range(width):
            cells[i, j] = CLEAR
    return cells


@helper
def zeros(count: int) -> Ints:
    numbers = np.empty(count, np.int64)
    for i in range(count):
        numbers[i] = 0
    return numbers


@helper
def like(image: Piece) -> Piece:
    """A transparent piece in the box of `image`."""
    return Piece(blank(image.cells.shape[0], image.cells.shape[1]), image.y, image.x)


@helper
def nothing() -> Piece:
    return Piece(blank(0, 0), 0, 0)


@helper
def cell(cells: Grid, i: int, j: int) -> int:
    """A cell by its index; transparent outside."""
    return np.int64(cells[i, j]) if 0 <= i < cells.shape[0] and 0 <= j < cells.shape[1] else CLEAR  # type: ignore[return-value]


@helper
def window(image: Piece, y: int, x: int, height: int, width: int) -> Piece:
    """A copy of what `image` shows in a box of the grid."""
    out = blank(height, width)
    draw(out, image.cells, image.y - y, image.x - x)
    return Piece(out, y, x)


@helper
def copy(image: Piece) -> Piece:
    return window(image, image.y, image.x, image.cells.shape[0], image.cells.shape[1])


@helper
def draw(out: Grid, cells: Grid, y: int, x: int) -> None:
    """Paint the solid `cells` on `out`, their corner at index (y, x), clipped."""
    left, right = max(0, -x), min(cells.shape[1], out.shape[1] - x)
    for i in range(max(0, -y), min(cells.shape[0], out.shape[0] - y)):
        for j in range(left, right):
            # Unsigned indexes spare numba's wraparound test, which would keep the loop from being vectorised.
            colour, target = cells[i, np.uint64(j)], np.uint64(j + x)
            out[i + y, target] = colour if colour != CLEAR else out[i + y, target]


@helper
def histogram(cells: Grid) -> Ints:
    """The count of each colour; index 10 counts all other cells."""
    counts = zeros(11)
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            counts[min(cells[i, j], 10)] += 1
    return counts


@helper
def commonest(counts: Ints) -> int:
    """The colour with the highest count; transparent if none occurs."""
    best, most = CLEAR, 0
    for colour in range(10):
        if counts[colour] > most:
            best, most = colour, counts[colour]
    return best


@helper
def sign(number: int) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0
