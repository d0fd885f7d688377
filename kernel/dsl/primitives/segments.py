"""Cutting an image into layers."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, Step, zeros
from kernel.dsl.primitives.colours import is_line
from kernel.dsl.registry import primitive
from kernel.dsl.types import Colour, Image, Number, Parts, Size
from kernel.grid import Grid
from kernel.jit import helper


class Link(IntEnum):
    """What joins two cells in an object. Bit 0 lets corners link, bit 1 lets different colours."""

    SIDES = 0
    CORNERS = 1
    MIXED_SIDES = 2
    MIXED_CORNERS = 3


@helper
def components(cells: Grid, link: int) -> Ints:
    """A label from 1 for each solid cell, in reading order of the components' first cells."""
    height, width = cells.shape
    labels, stack, count = zeros(height * width), zeros(height * width), 0
    for i in range(height):
        for j in range(width):
            if cells[i, j] == CLEAR or labels[i * width + j]:
                continue
            count += 1
            labels[i * width + j], stack[0], depth = count, i << 8 | j, 1
            while depth:
                depth -= 1
                here = stack[depth]
                for k in range(8 if link & 1 else 4):
                    y, x = (here >> 8) + NEIGHBOURS[k][0], (here & 255) + NEIGHBOURS[k][1]
                    if 0 <= y < height and 0 <= x < width and not labels[y * width + x]:  # noqa: SIM102
                        if cells[y, x] == cells[i, j] or (link & 2 and cells[y, x] != CLEAR):
                            labels[y * width + x], stack[depth] = count, y << 8 | x
                            depth += 1
    return labels


@primitive
def objects(image: Image, link: Link) -> Parts:
    """The connected groups of solid cells."""
    return components(image.cells, link)


@primitive
def clusters(image: Image, reach: Number) -> Parts:
    """The groups of solid cells that lie within `reach` of each other."""
    height, width = image.cells.shape
    labels, stack, count = zeros(height * width), zeros(height * width), 0
    for start in range(height * width):
        if image.cells[start // width, start % width] == CLEAR or labels[start]:
            continue
        count += 1
        labels[start], stack[0], depth = count, start, 1
        while depth:
            depth -= 1
            i, j = stack[depth] // width, stack[depth] % width
            for y in range(max(i - reach, 0), min(i + reach + 1, height)):
                for x in range(max(j - reach, 0), min(j + reach + 1, width)):
                    if image.cells[y, x] != CLEAR and not labels[y * width + x]:
                        labels[y * width + x], stack[depth] = count, y * width + x
                        depth += 1
    return labels


@primitive
def split_colors(image: Image) -> Parts:
    """One layer for each colour."""
    height, width = image.cells.shape
    labels = zeros(height * width)
    for i in range(height):
        for j in range(width):
            labels[i * width + j] = (image.cells[i, j] + 1) & 255
    return labels


@primitive
def dots(image: Image) -> Parts:
    """One layer for each solid cell."""
    height, width = image.cells.shape
    labels, count = zeros(height * width), 0
    for i in range(height):
        for j in range(width):
            if image.cells[i, j] != CLEAR:
                count += 1
                labels[i * width + j] = count
    return labels


@helper
def _cross(rows: Ints, columns: Ints) -> Ints:
    """Labels for the blocks of numbered rows and columns; number 0 belongs to no block."""
    labels, across = zeros(len(rows) * len(columns)), 0
    for column in columns:
        across = max(across, column)
    for i in range(len(rows)):
        for j in range(len(columns)):
            if rows[i] and columns[j]:
                labels[i * len(columns) + j] = (rows[i] - 1) * across + columns[j]
    return labels


@helper
def _between_lines(cells: Grid, axis: int, colour: int) -> Ints:
    numbers, count = zeros(cells.shape[axis]), 0
    for index in range(len(numbers)):
        if not is_line(cells, index, axis == 0, colour):
            count += index == 0 or numbers[index - 1] == 0
            numbers[index] = count
    return numbers


@primitive
def panels(image: Image, lines: Colour) -> Parts:
    """The rectangles between whole rows and columns of one colour."""
    return _cross(_between_lines(image.cells, 0, lines), _between_lines(image.cells, 1, lines))


@helper
def _blocks(length: int, side: int) -> Ints:
    """Blocks of `side` that fill `length`, with equal gaps if they must; none if they cannot."""
    numbers = zeros(length)
    for gap in range(3 if side > 0 else 0):
        if (length + gap) % (side + gap) == 0:
            for index in range(length):
                numbers[index] = index // (side + gap) + 1 if index % (side + gap) < side else 0
            break
    return numbers


@primitive
def tiles(image: Image, size: Size) -> Parts:
    """The blocks of one size that fill the image, side by side or with thin gaps."""
    return _cross(_blocks(image.cells.shape[0], size.y), _blocks(image.cells.shape[1], size.x))


@primitive
def squares(image: Image) -> Parts:
    """The squares that fill a long image."""
    side = min(image.cells.shape[0], image.cells.shape[1])
    return tiles(image, Step(side, side))


@primitive
def divide(image: Image, rows: Number, columns: Number) -> Parts:
    """Equal blocks in `rows` by `columns`."""
    return tiles(image, Step(image.cells.shape[0] // max(rows, 1), image.cells.shape[1] // max(columns, 1)))


@primitive
def rows(image: Image) -> Parts:
    """One layer for each row."""
    return tiles(image, Step(1, image.cells.shape[1]))


@primitive
def columns(image: Image) -> Parts:
    """One layer for each column."""
    return tiles(image, Step(image.cells.shape[0], 1))


@primitive
def rectangles(image: Image) -> Parts:
    """Filled rectangles of one colour and at least two cells a side, taken largest first."""
    height, width = image.cells.shape
    labels, tall = zeros(height * width), zeros(width)
    for label in range(1, 13):
        best, bottom, right, down, across = 0, 0, 0, 0, 0
        for i in range(height):
            for j in range(width):
                colour = image.cells[i, j]
                free = colour != CLEAR and not labels[i * width + j]
                tall[j] = (tall[j] + 1 if i and image.cells[i - 1, j] == colour else 1) if free else 0
                x, least = j - 1, tall[j]
                while x >= 0 and least > 1 and image.cells[i, x] == colour:
                    least = min(least, tall[x])
                    if least > 1 and least * (j - x + 1) > best:
                        best, bottom, right, down, across = least * (j - x + 1), i, j, least, j - x + 1
                    x -= 1
        if not best:
            break
        for i in range(bottom - down + 1, bottom + 1):
            for j in range(right - across + 1, right + 1):
                labels[i * width + j] = label
    return labels
