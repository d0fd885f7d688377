"""Choosing and changing colours."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, NONE, Ints, address, cell, commonest, histogram, like, zeros
from kernel.dsl.registry import primitive
from kernel.dsl.types import Colour, Image, Mask, Palette
from kernel.grid import Grid
from kernel.jit import grid_at, helper, lean_helper


class Role(IntEnum):
    MAIN = 0
    RARE = 1
    SECOND = 2
    CENTRE = 3
    CORNER = 4
    RIM = 5
    LATTICE = 6


@lean_helper
def _write_exchanged(out: Grid, cells: Grid, colour: int, then: int, otherwise: int) -> None:
    source, target = grid_at(address(cells, 0, 0), 1, out.size), grid_at(address(out, 0, 0), 1, out.size)
    for at in range(out.size):
        new = then if source[0, at] == colour else otherwise
        target[0, at] = source[0, at] if new < 0 else new


@helper
def _exchange(image: Image, colour: int, then: int, otherwise: int) -> Image:
    """Cells of `colour` become `then`, the others `otherwise`; -1 leaves a cell as it is."""
    out = like(image)
    _write_exchanged(out.cells, image.cells, colour, then, otherwise)
    return out


@primitive
def strip(image: Image, colour: Colour) -> Image:
    """Make the cells of `colour` transparent."""
    return _exchange(image, colour, CLEAR, -1)


@primitive
def keep(image: Image, colour: Colour) -> Image:
    """Only the cells of `colour`."""
    return _exchange(image, colour, -1, CLEAR)


@primitive
def recolour(image: Image, colour: Colour) -> Image:
    """Paint every solid cell."""
    return _exchange(image, CLEAR, -1, colour)


@primitive
def fill(image: Image, colour: Colour) -> Image:
    """Paint every transparent cell."""
    return _exchange(image, CLEAR, colour, -1)


@primitive
def clear(frame: Mask) -> Image:
    """The box, transparent."""
    return like(frame)


@primitive
def wash(frame: Mask, colour: Colour) -> Image:
    """The box, in one colour."""
    return fill(like(frame), colour)


@primitive
def replace(image: Image, old: Colour, new: Colour) -> Image:
    """Paint the cells of one colour in another."""
    return _exchange(image, old, new, -1)


@primitive
def swap(image: Image, one: Colour, other: Colour) -> Image:
    """Exchange two colours."""
    out = like(image)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            colour = image.cells[i, j]
            out.cells[i, j] = other if colour == one else one if colour == other else colour
    return out


@primitive
def invert(mask: Mask) -> Mask:
    """The transparent cells of the box, in the main colour."""
    colour = commonest(histogram(mask.cells))
    return _exchange(mask, CLEAR, 1 if colour == CLEAR else colour, CLEAR)


@primitive
def negative(image: Image) -> Image:
    """Exchange the two commonest colours."""
    return swap(image, ranked_colour(image.cells, 0), ranked_colour(image.cells, 1))


@helper
def by_frequency(counts: Ints) -> Ints:
    """The colours that occur, commonest first. Empties `counts`."""
    order, found = zeros(10), 0
    while commonest(counts) != CLEAR:
        order[found] = commonest(counts)
        counts[order[found]] = 0
        found += 1
    return order[:found]


@helper
def ranked_colour(cells: Grid, rank: int) -> int:
    """The colour at `rank` by frequency, where -1 is the rarest; transparent if there is none."""
    counts, kinds = histogram(cells), 0
    for colour in range(10):
        kinds += counts[colour] > 0
    if not -kinds <= rank < kinds:
        return CLEAR
    for _ in range(rank % kinds):
        counts[commonest(counts)] = 0
    return commonest(counts)


@lean_helper
def is_line(cells: Grid, index: int, row: bool, colour: int) -> bool:
    """Whether a whole row or column has `colour`."""
    for k in range(cells.shape[1] if row else cells.shape[0]):
        if (cells[index, k] if row else cells[k, index]) != colour:
            return False
    return True


@helper
def _lattice_colour(cells: Grid) -> int:
    """The colour whose whole rows and columns cut the most panels; thin lines go before wide bands."""
    best, most = CLEAR, 0.0
    for colour in by_frequency(histogram(cells)):
        panels, inside = 1, 1
        for axis in range(2):
            bands, free, after_line = 0, 0, True
            for index in range(cells.shape[axis]):
                line = is_line(cells, index, axis == 0, colour)
                bands += after_line and not line
                free += not line
                after_line = line
            panels, inside = panels * bands, inside * free
        if panels > 1 and panels * inside**2 > most:
            best, most = colour, panels * inside**2
    return best


@primitive
def colour_of(image: Image, role: Role) -> Colour:
    """The commonest, rarest or second colour; that of the centre, the first cell, the rim or the lattice lines."""
    cells = image.cells
    height, width = cells.shape
    if role == Role.CENTRE:
        colour = cell(cells, height // 2, width // 2)
    elif role == Role.CORNER:
        colour = CLEAR
        for j in range(width - 1, -1, -1):
            colour = cell(cells, 0, j) if cells[0, j] != CLEAR else colour
    elif role == Role.RIM:
        counts = zeros(11)
        for i in range(height):
            for j in range(width):
                counts[min(cells[i, j], 10)] += i == 0 or j == 0 or i == height - 1 or j == width - 1
        colour = commonest(counts)
    elif role == Role.LATTICE:
        colour = _lattice_colour(cells)
    else:
        colour = ranked_colour(cells, 0 if role == Role.MAIN else 1 if role == Role.SECOND else -1)
    return colour if colour < 10 else NONE


@primitive
def palette(image: Image) -> Palette:
    """The colours that occur, commonest first."""
    return by_frequency(histogram(image.cells))
