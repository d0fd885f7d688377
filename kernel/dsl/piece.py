"""Pieces and vectors, as compiled code holds them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.grid import MAX_SIDE, Grid
from kernel.jit import grid_at, helper, lean_helper, new_grid, new_words, put_word, word_at

CLEAR = 255
"""The transparent cell, which is not black."""
NONE = -(1 << 20)
"""The undefined number."""

CLEAR_WORD = -1
"""Eight transparent cells."""
_ONES, _LOW_BITS = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F

type Ints = NDArray[np.int64]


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
    fits = (0 < height <= MAX_SIDE) & (0 < width <= MAX_SIDE)
    return new_grid(height * fits, width * fits, CLEAR)


@helper
def zeros(count: int) -> Ints:
    return new_words(max(count, 0))


@helper
def like(image: Piece) -> Piece:
    """A transparent piece in the box of `image`."""
    return Piece(blank(image.cells.shape[0], image.cells.shape[1]), image.y, image.x)


@helper
def nothing() -> Piece:
    return Piece(blank(0, 0), 0, 0)


@lean_helper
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


@lean_helper
def address(cells: Grid, i: int, j: int) -> int:
    """For `word_at`. Rows are too short for a vectorised loop to start, so the hottest go eight cells at a time."""
    return np.int64(cells.ctypes.data) + i * cells.shape[1] + j


@lean_helper
def over(top: int, under: int) -> int:
    """Of two words of cells, the solid ones of `top` on `under`."""
    solid = ((((~top & _LOW_BITS) + _LOW_BITS) | ~top) >> 7 & _ONES) * 255
    return top & solid | under & ~solid


@lean_helper
def draw(out: Grid, cells: Grid, y: int, x: int) -> None:
    """Paint the solid `cells` on `out`, their corner at index (y, x), clipped."""
    top, left = max(0, -y), max(0, -x)
    rows, length = min(cells.shape[0], out.shape[0] - y) - top, min(cells.shape[1], out.shape[1] - x) - left
    if length < 8:
        for i in range(top, top + rows):
            for j in range(left, left + length):
                if cells[i, j] != CLEAR:
                    out[i + y, j + x] = cells[i, j]
        return
    if rows > 0 and length == cells.shape[1] == out.shape[1]:
        rows, length = 1, rows * length
    for i in range(top, top + rows):
        source, target = address(cells, i, left), address(out, i + y, left + x)
        last = over(word_at(source + length - 8), word_at(target + length - 8))
        for word in range((length - 1) >> 3):
            put_word(target + 8 * word, over(word_at(source + 8 * word), word_at(target + 8 * word)))
        put_word(target + length - 8, last)


@helper
def histogram(cells: Grid) -> Ints:
    """The count of each colour; index 10 counts all other cells."""
    counts, row = zeros(11), grid_at(address(cells, 0, 0), 1, cells.size)
    for start in range(0, cells.size - 7, 8):
        word = word_at(address(row, 0, start))
        if word == (word & 255) * _ONES:  # Most of a large grid is plain.
            counts[min(word & 255, 10)] += 8
        else:
            for at in range(8):
                counts[min(word >> 8 * at & 255, 10)] += 1
    for at in range(cells.size & ~7, cells.size):
        counts[min(row[0, at], 10)] += 1
    return counts


@lean_helper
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
