"""A number for every cell, and the masks that such numbers define."""

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, cell, draw, histogram, like, sign, zeros
from kernel.dsl.primitives.arithmetic import Standing, frequencies, places
from kernel.dsl.primitives.assembly import extent
from kernel.dsl.primitives.colours import by_frequency, fill, keep, recolour
from kernel.dsl.primitives.layers import measured
from kernel.dsl.primitives.lines import line_number
from kernel.dsl.primitives.measures import Measure
from kernel.dsl.primitives.overlays import cut
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Axes, Direction, Field, Image, Layers, Mask, Number
from kernel.jit import helper

_HIGHEST = CLEAR - 1


@primitive
def exactly(field: Field, number: Number) -> Mask:
    """The cells that hold `number`."""
    return keep(field, number if 0 <= number < CLEAR else CLEAR + 1)


@primitive
def above(field: Field, number: Number) -> Mask:
    """The cells that hold more than `number`."""
    out = like(field)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            out.cells[i, j] = 1 if number < field.cells[i, j] < CLEAR else CLEAR
    return out


@primitive
def peak(field: Field) -> Mask:
    """The cells that hold the highest number."""
    highest = 0
    for i in range(field.cells.shape[0]):
        for j in range(field.cells.shape[1]):
            highest = max(highest, field.cells[i, j] % CLEAR)
    return above(field, highest - 1)


@primitive
def modulo(field: Field, divisor: Number) -> Field:
    """The remainder of each number."""
    out = like(field)
    for i in range(out.cells.shape[0] if divisor > 0 else 0):
        for j in range(out.cells.shape[1]):
            if field.cells[i, j] != CLEAR:
                out.cells[i, j] = field.cells[i, j] % divisor
    return out


@primitive
def versus(field: Field, other: Field) -> Field:
    """0 where `field` holds less than `other`, 1 where the same, 2 where more; transparent counts as the most."""
    out = cut(other, field)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            one, two = field.cells[i, j], out.cells[i, j]
            out.cells[i, j] = 0 if one < two else 2 if one > two else CLEAR if one == CLEAR else 1
    return out


@primitive
def uniform(frame: Mask, number: Number) -> Field:
    """One number on the whole box."""
    return fill(like(frame), min(max(number, 0), _HIGHEST))


@primitive
def coordinate(frame: Mask, side: Direction) -> Field:
    """The distance from a side or corner of the box."""
    out = like(frame)
    height, width = out.cells.shape
    for i in range(height):
        for j in range(width):
            down = i if side.y < 0 else height - 1 - i if side.y > 0 else 0
            out.cells[i, j] = down + (j if side.x < 0 else width - 1 - j if side.x > 0 else 0)
    return out


@helper
def _distances(mask: Mask, axes: int, from_solid: bool) -> Field:
    """Two sweeps, from opposite corners. The outside counts as transparent."""
    out = like(mask)
    height, width = out.cells.shape
    # A rim around the cells spares the test for the border, and an axis left out steps on the spot.
    row = width + 2
    steps = zeros((height + 2) * row)
    up, left = row * (axes & 1), axes >> 1 & 1
    falling, rising = (row + 1) * (axes >> 2 & 1), (row - 1) * (axes >> 3 & 1)
    for at in range(len(steps) if from_solid else 0):
        steps[at] = CLEAR
    for i in range(height):
        for j in range(width):
            steps[(i + 1) * row + j + 1] = 0 if (mask.cells[i, j] != CLEAR) == from_solid else CLEAR
    for sweep in (1, -1):
        for i in range(height) if sweep > 0 else range(height - 1, -1, -1):
            for j in range(width) if sweep > 0 else range(width - 1, -1, -1):
                at = (i + 1) * row + j + 1
                corners = min(steps[at - sweep * falling], steps[at - sweep * rising])
                steps[at] = min(steps[at], min(corners, steps[at - sweep * up], steps[at - sweep * left]) + 1)
                out.cells[i, j] = steps[at]
    return out


@primitive
def distance(mask: Mask, axes: Axes) -> Field:
    """The number of steps along `axes` to the nearest solid cell."""
    return _distances(mask, axes, True)


@primitive
def depth(mask: Mask, axes: Axes) -> Field:
    """The number of steps along `axes` to the nearest transparent cell or out of the box."""
    return _distances(mask, axes, False)


@primitive
def reach(mask: Mask, toward: Direction) -> Field:
    """The number of steps in a direction to a solid cell."""
    out = like(mask)
    height, width = out.cells.shape
    dy, dx = sign(toward.y), sign(toward.x)
    for row in range(height):
        for column in range(width):
            i, j = height - 1 - row if dy > 0 else row, width - 1 - column if dx > 0 else column
            out.cells[i, j] = 0 if mask.cells[i, j] != CLEAR else min(cell(out.cells, i + dy, j + dx) + 1, CLEAR)
    return out


@helper
def _count_neighbours(image: Image, axes: int, alike: bool) -> Field:
    out = like(image)
    height, width = out.cells.shape
    for i in range(height):
        for j in range(width):
            out.cells[i, j] = 0
    for k in range(8):
        dy, dx = NEIGHBOURS[k]
        for i in range(max(0, -dy), min(height, height - dy) if axes >> (k >> 1) & 1 else 0):
            for j in range(max(0, -dx), min(width, width - dx)):
                other = image.cells[i + dy, j + dx]
                out.cells[i, j] += other == image.cells[i, j] if alike else other != CLEAR
    return out


@primitive
def neighbours(mask: Mask, axes: Axes) -> Field:
    """The number of solid neighbours."""
    return _count_neighbours(mask, axes, False)


@primitive
def like_neighbours(image: Image, axes: Axes) -> Field:
    """The number of neighbours of a cell's own colour."""
    return _count_neighbours(image, axes, True)


@primitive
def line_count(mask: Mask, axes: Axes) -> Field:
    """The number of solid cells on the fullest of a cell's lines."""
    out = _count_neighbours(mask, 0, False)
    height, width = out.cells.shape
    for axis in range(4):
        if axes >> axis & 1:
            counts = zeros(height + width)
            for i in range(height):
                for j in range(width):
                    counts[line_number(i, j, axis, width)] += mask.cells[i, j] != CLEAR
            for i in range(height):
                for j in range(width):
                    out.cells[i, j] = max(out.cells[i, j], counts[line_number(i, j, axis, width)])
    return out


@primitive
def run_length(image: Image, axes: Axes) -> Field:
    """The length of the longest run of one colour through each cell."""
    out = _count_neighbours(image, 0, False)
    for axis in range(4):
        dy, dx = NEIGHBOURS[2 * axis]
        for i in range(out.cells.shape[0] if axes >> axis & 1 else 0):
            for j in range(out.cells.shape[1]):
                colour, length = image.cells[i, j], 1
                if colour != CLEAR and cell(image.cells, i - dy, j - dx) != colour:
                    while cell(image.cells, i + length * dy, j + length * dx) == colour:
                        length += 1
                    for k in range(length):
                        out.cells[i + k * dy, j + k * dx] = max(out.cells[i + k * dy, j + k * dx], length)
    return out


@primitive
def colour_rank(image: Image) -> Field:
    """The place of each cell's colour by frequency, from 0."""
    out, order = like(image), by_frequency(histogram(image.cells))
    for place in range(len(order)):
        draw(out.cells, recolour(keep(image, order[place]), place).cells, 0, 0)
    return out


@helper
def _chart(layers: Layers, numbers: Ints) -> Field:
    out = extent(layers)
    for index in range(layers.length):
        piece = recolour(member(layers, index), min(max(numbers[index], 0), _HIGHEST))
        draw(out.cells, piece.cells, piece.y - out.y, piece.x - out.x)
    return out


@primitive
def chart(layers: Layers, what: Measure) -> Field:
    """Each layer's measure, on its cells."""
    numbers = measured(layers, what)
    for index in range(len(numbers) if what > Measure.HUE else 0):
        numbers[index] %= _HIGHEST
    return _chart(layers, numbers)


@primitive
def chart_rank(layers: Layers, what: Measure, standing: Standing) -> Field:
    """Each layer's place by a measure, from 0, on its cells."""
    return _chart(layers, places(measured(layers, what), standing))


@primitive
def chart_twins(layers: Layers, what: Measure) -> Field:
    """How many layers share each layer's measure, on its cells."""
    return _chart(layers, frequencies(measured(layers, what)))
