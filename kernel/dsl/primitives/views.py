"""Reversible simplifications, each followed by its inverse, which takes the same arguments after the first."""

from enum import IntEnum

from kernel.dsl.piece import NONE, Ints, Piece, cell, commonest, copy, draw, histogram, zeros
from kernel.dsl.primitives.assembly import mosaic, slots
from kernel.dsl.primitives.colours import by_frequency, recolour, swap
from kernel.dsl.primitives.geometry import at_origin, inverse, turn, turned
from kernel.dsl.primitives.overlays import cut, overlay
from kernel.dsl.primitives.tiling import bands, merge_bands, other_lines, resample, without_lines
from kernel.dsl.registry import primitive, undoes
from kernel.dsl.store import member
from kernel.dsl.types import Colour, Direction, Image, Layers, Mask, Turn
from kernel.jit import helper


class Casting(IntEnum):
    """The order in which colours get their roles."""

    BY_COUNT = 0
    BY_EXTENT = 1
    BY_APPEARANCE = 2


@primitive
def upright(direction: Direction) -> Turn:
    """The turn that makes `direction` point up, or up and to the left."""
    for how in (0, 2, 4, 6, 1, 3):
        step = turned(direction, how)
        if step.y < 0 and step.x <= 0:
            return how  # type: ignore[return-value]
    return NONE  # type: ignore[return-value]


@primitive
def facing(image: Image, how: Turn) -> Image:
    """The image turned."""
    return turn(image, how)


@undoes(facing)
def unface(result: Image, how: Turn) -> Image:
    """Undo `facing`."""
    return turn(result, inverse(how))  # type: ignore[arg-type]


@primitive
def casting(image: Image, colour: Colour, role: Colour) -> Image:
    """The image with `colour` in the part of `role`, and the reverse."""
    return swap(image, colour, role)


@undoes(casting)
def uncast(result: Image, colour: Colour, role: Colour) -> Image:
    """Undo `casting`."""
    return swap(result, colour, role)


@helper
def _roles(model: Image, fixed: Image, order: int) -> Ints:
    """A permutation: the colours of `fixed` stay, those of `model` take the free ones in order, then the rest do."""
    counts, kept = histogram(model.cells), histogram(fixed.cells)
    height, width = model.cells.shape
    for colour in range(10 if order != Casting.BY_COUNT else 0):
        top, left, bottom, right, first = height, width, 0, 0, 0
        for at in range(height * width - 1 if counts[colour] else -1, -1, -1):
            if model.cells[at // width, at % width] == colour:
                top, left = min(top, at // width), min(left, at % width)
                bottom, right, first = max(bottom, at // width + 1), max(right, at % width + 1), at
        if counts[colour]:
            area = (bottom - top) * (right - left)
            counts[colour] = 4096 * area + counts[colour] if order == Casting.BY_EXTENT else 4097 - first
    for colour in range(10):
        counts[colour] = 0 if kept[colour] else 2 * counts[colour] + 1
    roles, free = zeros(10), 0
    for colour in range(10):
        roles[colour] = colour
    for colour in by_frequency(counts):
        while kept[free]:
            free += 1
        roles[colour] = free
        free += 1
    return roles


@helper
def _rename(image: Image, roles: Ints, back: bool) -> Image:
    out, names = copy(image), zeros(10)
    for colour in range(10):
        names[roles[colour] if back else colour] = colour if back else roles[colour]
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            if out.cells[i, j] < 10:
                out.cells[i, j] = names[out.cells[i, j]]
    return out


@primitive
def roles(image: Image, model: Image, fixed: Image, order: Casting) -> Image:
    """Rename colours by their order in `model`, except those of `fixed`."""
    return _rename(image, _roles(model, fixed, order), False)


@undoes(roles)
def unrole(result: Image, model: Image, fixed: Image, order: Casting) -> Image:
    """Undo `roles`."""
    return _rename(result, _roles(model, fixed, order), True)


@primitive
def focus(image: Image, model: Image, frame: Mask) -> Image:
    """The part in the box of `frame`. The inverse takes the rest from `model`."""
    return at_origin(cut(image, frame))


@undoes(focus)
def unfocus(result: Image, model: Image, frame: Mask) -> Image:
    """Undo `focus`."""
    return overlay(model, Piece(result.cells, frame.y, frame.x))


@primitive
def coarse(image: Image, model: Image) -> Image:
    """One row and column for each band of equal ones in `model`."""
    return merge_bands(image, model)


@undoes(coarse)
def uncoarse(result: Image, model: Image) -> Image:
    """Undo `coarse`."""
    return Piece(resample(result.cells, bands(model.cells, 0), bands(model.cells, 1)), 0, 0)


@primitive
def unruled(image: Image, model: Image, lines: Colour) -> Image:
    """Without the rows and columns that are lines in `model`."""
    return without_lines(image, model, lines)


@undoes(unruled)
def ruled(result: Image, model: Image, lines: Colour) -> Image:
    """Undo `unruled`."""
    out, rows, columns = copy(model), other_lines(model.cells, 0, lines), other_lines(model.cells, 1, lines)
    for i in range(len(rows)):
        for j in range(len(columns)):
            out.cells[rows[i], columns[j]] = cell(result.cells, i, j)
    return out


@primitive
def board(image: Image, model: Image, panels: Layers) -> Image:
    """One cell for each panel, in the main colour there. The inverse takes the rest from `model`."""
    out, rows, columns = mosaic(panels), slots(panels, 0), slots(panels, 1)
    for index in range(panels.length if out.cells.size else 0):
        out.cells[rows[index], columns[index]] = commonest(histogram(cut(image, member(panels, index)).cells))
    return out


@undoes(board)
def unboard(result: Image, model: Image, panels: Layers) -> Image:
    """Undo `board`: fill the panels whose cell has changed."""
    out, rows, columns = copy(model), slots(panels, 0), slots(panels, 1)
    for index in range(panels.length):
        panel, colour = member(panels, index), cell(result.cells, rows[index], columns[index])
        if colour != commonest(histogram(cut(model, panel).cells)):
            draw(out.cells, recolour(panel, colour).cells, panel.y - model.y, panel.x - model.x)
    return out
