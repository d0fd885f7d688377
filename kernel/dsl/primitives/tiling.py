"""Scaling, tiling and compressing."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, Ints, Piece, Step, blank, commonest, draw, nothing, zeros
from kernel.dsl.primitives.colours import is_line, recolour
from kernel.dsl.primitives.geometry import at_origin, beside, turn
from kernel.dsl.primitives.overlays import unite
from kernel.dsl.registry import primitive
from kernel.dsl.types import Colour, Direction, Image, Mask, Number, Size, Turn
from kernel.grid import Grid
from kernel.jit import helper, lean_helper


class Fit(IntEnum):
    PADDED = 0
    TILED = 1
    MIRRORED = 2
    SCALED = 3
    CENTRED = 4
    STRETCHED = 5
    EXTENDED = 6


@helper
def _source(index: int, old: int, new: int, how: int) -> int:
    """The index along one axis from which `adapt` takes a cell."""
    if how == Fit.TILED:
        return index % old
    if how == Fit.MIRRORED:
        return min(index % (2 * old), 2 * old - 1 - index % (2 * old))
    if how == Fit.SCALED:
        return (2 * index + 1) * old // (2 * new)
    if how == Fit.CENTRED:
        return index - (new - old) // 2
    if how == Fit.STRETCHED:
        return min(index, old // 2) if index < new - index else max(index - new + old, (old - 1) // 2)
    if how == Fit.EXTENDED:
        return min(max(index - (new - old) // 2, 0), old - 1)
    return index


@helper
def resample(cells: Grid, rows: Ints, columns: Ints) -> Grid:
    """The cells at the given rows and columns; transparent where these are out of range."""
    out = blank(len(rows), len(columns))
    for i in range(out.shape[0]):
        if 0 <= rows[i] < cells.shape[0]:
            for j in range(out.shape[1]):
                if 0 <= columns[j] < cells.shape[1]:
                    out[i, j] = cells[rows[i], columns[j]]
    return out


@primitive
def adapt(image: Image, size: Size, how: Fit) -> Image:
    """Bring to `size`, at the origin: by padding, tiling, mirroring, scaling, or repeating the middle or the rim."""
    if not (0 < size.y <= 64 and 0 < size.x <= 64):
        return nothing()
    rows, columns = zeros(size.y), zeros(size.x)
    for i in range(size.y):
        rows[i] = _source(i, image.cells.shape[0], size.y, how)
    for j in range(size.x):
        columns[j] = _source(j, image.cells.shape[1], size.x, how)
    return Piece(resample(image.cells, rows, columns), 0, 0)


@primitive
def scale(image: Image, factor: Number) -> Image:
    """Make every cell a square of `factor` cells a side."""
    if factor == 1:
        return at_origin(image)
    return adapt(image, Step(image.cells.shape[0] * factor, image.cells.shape[1] * factor), Fit.SCALED.value)  # type: ignore[arg-type]


@primitive
def tile(image: Image, count: Number) -> Image:
    """Repeat `count` times each way."""
    return adapt(image, Step(image.cells.shape[0] * count, image.cells.shape[1] * count), Fit.TILED.value)  # type: ignore[arg-type]


@primitive
def mirror(image: Image, side: Direction) -> Image:
    """Append the mirror image at a side, or the three mirror images around a corner."""
    out = image
    for step in (Step(side.y, 0), Step(0, side.x)):
        if out.cells.size and (step.y or step.x):
            out = unite(out, beside(out, step))
    return at_origin(out)


@primitive
def append(image: Image, other: Image, side: Direction) -> Image:
    """Put `other` next to `image`."""
    y = image.cells.shape[0] if side.y > 0 else -other.cells.shape[0] if side.y < 0 else 0
    x = image.cells.shape[1] if side.x > 0 else -other.cells.shape[1] if side.x < 0 else 0
    return at_origin(unite(at_origin(image), Piece(other.cells, y, x)))


@primitive
def product(layout: Mask, motif: Image) -> Image:
    """The Kronecker product: a copy of `motif` for each solid cell of `layout`."""
    return arrange(motif, recolour(layout, Turn.UNTURNED.value))


@primitive
def arrange(image: Image, layout: Image) -> Image:
    """A copy for each cell of `layout`, turned as the cell's number says."""
    height, width = image.cells.shape
    out = blank(layout.cells.shape[0] * height, layout.cells.shape[1] * width)
    if out.size:
        for i in range(layout.cells.shape[0]):
            for j in range(layout.cells.shape[1]):
                how = layout.cells[i, j] + 0
                if how < 8:
                    draw(out, turn(image, how).cells if how else image.cells, i * height, j * width)
    return Piece(out, 0, 0)


@lean_helper
def _alike(cells: Grid, axis: int, one: int, other: int) -> bool:
    for k in range(cells.shape[1 - axis]):
        if (cells[one, k] != cells[other, k]) if axis == 0 else (cells[k, one] != cells[k, other]):
            return False
    return True


@helper
def bands(cells: Grid, axis: int) -> Ints:
    """For each row or column, the number of the band of equal neighbours that it belongs to."""
    numbers = zeros(cells.shape[axis])
    for index in range(1, len(numbers)):
        numbers[index] = numbers[index - 1] + (not _alike(cells, axis, index, index - 1))
    return numbers


@helper
def band_starts(numbers: Ints) -> Ints:
    starts = zeros(numbers[-1] + 1)
    for index in range(len(numbers) - 1, -1, -1):
        starts[numbers[index]] = index
    return starts


@helper
def merge_bands(image: Image, model: Image) -> Image:
    return Piece(resample(image.cells, band_starts(bands(model.cells, 0)), band_starts(bands(model.cells, 1))), 0, 0)


@primitive
def compress(image: Image) -> Image:
    """Merge equal neighbouring rows, and columns."""
    return merge_bands(image, image)


@helper
def other_lines(cells: Grid, axis: int, colour: int) -> Ints:
    """The rows or columns that are not wholly of `colour`."""
    kept, count = zeros(cells.shape[axis]), 0
    for index in range(len(kept)):
        if not is_line(cells, index, axis == 0, colour):
            kept[count] = index
            count += 1
    return kept[:count]


@helper
def without_lines(image: Image, model: Image, lines: int) -> Image:
    return Piece(resample(image.cells, other_lines(model.cells, 0, lines), other_lines(model.cells, 1, lines)), 0, 0)


@primitive
def drop_lines(image: Image, colour: Colour) -> Image:
    """Remove the rows and columns that are wholly of `colour`."""
    return without_lines(image, image, colour)


@primitive
def squeeze(image: Image) -> Image:
    """Remove the transparent rows and columns."""
    return drop_lines(image, CLEAR)


@helper
def _period(cells: Grid, axis: int) -> Ints:
    length = cells.shape[axis]
    period, index = 1, 1
    while index < length:
        if _alike(cells, axis, index, index - period):
            index += 1
        else:
            period = index = period + 1
    lines = zeros(period)
    for index in range(period):
        lines[index] = index
    return lines


@primitive
def motif(image: Image) -> Image:
    """The smallest tile that repeats to give the image."""
    return Piece(resample(image.cells, _period(image.cells, 0), _period(image.cells, 1)), image.y, image.x)


@primitive
def pool(image: Image, size: Size) -> Image:
    """Shrink to `size`; each cell takes the commonest colour of its block."""
    height, width = image.cells.shape
    if size.y > height or size.x > width:
        return nothing()
    out = blank(size.y, size.x)
    counts = zeros(11)
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            for colour in range(11):
                counts[colour] = 0
            for y in range(i * height // size.y, (i + 1) * height // size.y):
                for x in range(j * width // size.x, (j + 1) * width // size.x):
                    counts[min(image.cells[y, x], 10)] += 1
            out[i, j] = commonest(counts)
    return Piece(out, 0, 0)


@primitive
def unscale(image: Image) -> Image:
    """Undo the largest scaling by a whole factor."""
    height, width = image.cells.shape
    rows, columns = bands(image.cells, 0), bands(image.cells, 1)
    for factor in range(min(height, width), 1, -1):
        fits = height % factor == 0 and width % factor == 0
        for numbers in (rows, columns):
            for index in range(len(numbers)):
                fits = fits and numbers[index] == numbers[index - index % factor]
        if fits:
            return pool(image, Step(height // factor, width // factor))
    return image


@primitive
def tally(colour: Colour, count: Number, size: Size) -> Image:
    """The first `count` cells of a box, in reading order."""
    out = blank(size.y, size.x)
    for index in range(min(count, out.size)):
        out[index // size.x, index % size.x] = colour
    return Piece(out, 0, 0)


@primitive
def plain(size: Size, colour: Colour) -> Image:
    """A box of one colour."""
    return tally(colour, size.y * size.x, size)
