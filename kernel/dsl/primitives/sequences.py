"""Carrying colours over to like cells, and continuing a sequence of colours."""

from kernel.dsl.piece import CLEAR, Ints, commonest, copy, like, zeros
from kernel.dsl.primitives.lines import line_number
from kernel.dsl.primitives.overlays import cut
from kernel.dsl.registry import primitive
from kernel.dsl.types import Axes, Field, Image
from kernel.jit import helper


@helper
def _continue(colours: Ints) -> None:
    """Repeat the stretch from the first solid colour to the last, at its shortest period, over the rest."""
    first, last = 0, len(colours) - 1
    while first < last and colours[first] == CLEAR:
        first += 1
    while first < last and colours[last] == CLEAR:
        last -= 1
    period, at = 1, first + 1
    while at <= last:
        period, at = (period, at + 1) if colours[at] == colours[at - period] else (period + 1, first + period + 1)
    for at in range(len(colours) if first < last else 0):
        colours[at] = colours[first + (at - first) % period]


@helper
def _by_number(image: Image, field: Field, continued: bool) -> Image:
    out, seeds, highest = like(field), cut(image, field).cells, 0
    height, width = out.cells.shape
    for i in range(height):
        for j in range(width):
            highest = max(highest, field.cells[i, j] + 0 if field.cells[i, j] != CLEAR else 0)
    votes, colours = zeros(10 * (highest + 1)), zeros(highest + 1)
    for i in range(height):
        for j in range(width):
            if seeds[i, j] < 10 and field.cells[i, j] != CLEAR:
                votes[10 * field.cells[i, j] + seeds[i, j]] += 1
    for number in range(len(colours)):
        colours[number] = commonest(votes[10 * number : 10 * number + 10])
    if continued:
        _continue(colours)
    for i in range(height):
        for j in range(width):
            if field.cells[i, j] != CLEAR:
                out.cells[i, j] = colours[field.cells[i, j]]
    return out


@primitive
def spread(image: Image, field: Field) -> Image:
    """Give each cell the commonest colour that `image` has where `field` holds the same number."""
    return _by_number(image, field, False)


@primitive
def ripple(image: Image, field: Field) -> Image:
    """As `spread`, with the sequence of colours continued to the lower and higher numbers."""
    return _by_number(image, field, True)


@primitive
def rhythm(image: Image, axes: Axes) -> Image:
    """On each line with two solid cells or more, continue their sequence both ways."""
    out = copy(image)
    height, width = out.cells.shape
    for axis in range(4):
        length = width if axis == 1 else height
        lines = zeros((height + width) * length if axes >> axis & 1 else 0)
        for at in range(len(lines)):
            lines[at] = CLEAR
        for i in range(height if len(lines) else 0):
            for j in range(width):
                lines[line_number(i, j, axis, width) * length + (j if axis == 1 else i)] = image.cells[i, j]
        for start in range(0, len(lines), length):
            _continue(lines[start : start + length])
        for i in range(height if len(lines) else 0):
            for j in range(width):
                if out.cells[i, j] == CLEAR:
                    out.cells[i, j] = lines[line_number(i, j, axis, width) * length + (j if axis == 1 else i)]
    return out
