"""Copying an exemplar to the places that call for it."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, Piece, Step, blank, cell, draw, histogram, like, nothing
from kernel.dsl.primitives.colours import ranked_colour, recolour
from kernel.dsl.primitives.geometry import crop, turn
from kernel.dsl.primitives.tiling import Fit, adapt, scale, unscale
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Image, Layers, Mask
from kernel.grid import Grid
from kernel.jit import helper, lean_helper


class Freedom(IntEnum):
    """What a copy may do to match. Bit 0 lets it turn, bit 1 scale, bit 2 change its colours."""

    RIGID = 0
    TURNING = 1
    SCALING = 2
    TURNING_SCALING = 3
    RECOLOURING = 4
    TURNING_RECOLOURING = 5
    SCALING_RECOLOURING = 6


@primitive
def centred(image: Image, on: Mask) -> Image:
    """Move to the centre of another box."""
    y, x = (on.cells.shape[0] - image.cells.shape[0]) // 2, (on.cells.shape[1] - image.cells.shape[1]) // 2
    return Piece(image.cells, on.y + y, on.x + x)


@primitive
def fitted(image: Image, into: Mask, how: Fit) -> Image:
    """Adapt to another box."""
    return Piece(adapt(image, Step(into.cells.shape[0], into.cells.shape[1]), how).cells, into.y, into.x)


@primitive
def stamp(exemplar: Image, markers: Layers) -> Image:
    """A copy of `exemplar` centred on each marker."""
    out = Piece(blank(64, 64), -16, -16)
    for index in range(markers.length):
        copy = centred(exemplar, member(markers, index))
        draw(out.cells, copy.cells, copy.y - out.y, copy.x - out.x)
    return crop(out)


@lean_helper
def _agreement(copy: Grid, marker: Grid, y: int, x: int, renaming: Grid) -> int:
    """With `copy` at (y, x) of `marker`: the marker cells it covers, or -1 on a clash. Fills in `renaming`, if any."""
    covered = 0
    for i in range(max(y, 0), min(marker.shape[0], copy.shape[0] + y)):
        for j in range(max(x, 0), min(marker.shape[1], copy.shape[1] + x)):
            theirs, ours = marker[i, j], copy[i - y, j - x]
            if theirs != CLEAR:
                if renaming.size and ours < 10 and theirs < 10:
                    if renaming[0, ours] == CLEAR and renaming[1, theirs] == CLEAR:
                        renaming[0, ours], renaming[1, theirs] = theirs, ours
                    ours = renaming[0, ours]
                if ours != theirs:
                    return -1
                covered += 1
    return covered


@helper
def _recoloured(cells: Grid, renaming: Grid) -> Grid:
    out = blank(cells.shape[0], cells.shape[1])
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            new = cell(renaming, 0, cells[i, j] + 0)
            out[i, j] = cells[i, j] if new == CLEAR else new
    return out


@primitive
def complete(marker: Image, exemplar: Image, freedom: Freedom) -> Image:
    """The smallest copy of `exemplar` that holds all of `marker`, and little more of the marker's colours."""
    wanted, best, least = histogram(marker.cells), nothing(), 1 << 30
    total, first = marker.cells.size - wanted[10], 0
    while first < marker.cells.shape[1] - 1 and marker.cells[0, first] == CLEAR:
        first += 1
    if exemplar.cells.size > 150 or total > 200:
        return best
    unit, renaming = unscale(exemplar) if freedom & 2 else exemplar, blank(2 if freedom & 4 else 0, 10)
    for factor in range(1, 6 if freedom & 2 else 2):
        scaled = scale(unit, factor)
        counts, enough = histogram(scaled.cells), scaled.cells.size > 0
        for colour in range(0 if freedom & 4 else 10):
            enough &= counts[colour] >= wanted[colour]
        if best.cells.size:
            break
        for how in range(
            (8 if freedom & 1 and total > 1 else 1) if enough and scaled.cells.size - counts[10] >= total else 0
        ):
            cells = turn(scaled, how).cells  # type: ignore[arg-type]
            for y in range(marker.cells.shape[0] - cells.shape[0], 1):
                for x in range(marker.cells.shape[1] - cells.shape[1], 1):
                    under = cells[-y, first - x]
                    if under == CLEAR or (not freedom & 4 and under != marker.cells[0, first]):
                        continue
                    for colour in range(renaming.shape[1]):
                        renaming[0, colour] = renaming[1, colour] = CLEAR
                    if _agreement(cells, marker.cells, y, x, renaming) == total:
                        spare = 0
                        for colour in range(10):
                            shown = cell(renaming, 0, colour) != CLEAR if freedom & 4 else wanted[colour] > 0
                            spare += counts[colour] * shown
                        if spare < least:
                            best, least = Piece(_recoloured(cells, renaming), marker.y + y, marker.x + x), spare
    return best


@primitive
def matches(image: Image, exemplar: Image, anchor: Image, freedom: Freedom) -> Image:
    """A copy of `exemplar` wherever `image` shows its part `anchor` and nothing that contradicts the rest."""
    out, part = like(image), like(exemplar)
    draw(part.cells, anchor.cells, anchor.y - exemplar.y, anchor.x - exemplar.x)
    if exemplar.cells.size > 200 or histogram(part.cells)[10] == part.cells.size:
        return nothing()
    taken, exact = like(image).cells, nothing().cells
    for factor in range(4 if freedom & 2 else 1, 0, -1):
        for how in range(8 if freedom & 1 else 1):
            whole, needed = scale(turn(exemplar, how), factor), scale(turn(part, how), factor)  # type: ignore[arg-type]
            core = crop(needed)
            _copy_matches(out.cells, taken, image.cells, whole.cells, core, taken, exact, freedom > 0)
    return out


@lean_helper
def _copy_matches(
    out: Grid, taken: Grid, cells: Grid, whole: Grid, core: Piece, marks: Grid, exact: Grid, strict: bool
) -> None:
    """Draw `whole` on `out`, and its `core` on `marks`, wherever `cells` show the core and it is not `taken`.

    If `strict`, they must contradict none of the rest.
    """
    first = 0
    while first < core.cells.shape[1] and core.cells[0, first] == CLEAR:
        first += 1
    for i in range(cells.shape[0] - core.cells.shape[0] + 1 if core.cells.size else 0):
        for j in range(cells.shape[1] - core.cells.shape[1] + 1):
            if cells[i, j + first] != core.cells[0, first] or not _shows(cells, taken, core.cells, i, j):
                continue
            if not strict or _agreement(whole, cells, i - core.y, j - core.x, exact) > 0:
                draw(out, whole, i - core.y, j - core.x)
                draw(marks, core.cells, i, j)


@lean_helper
def _shows(cells: Grid, taken: Grid, part: Grid, y: int, x: int) -> bool:
    for i in range(part.shape[0]):
        for j in range(part.shape[1]):
            if part[i, j] != CLEAR and (cells[y + i, x + j] != part[i, j] or taken[y + i, x + j] != CLEAR):
                return False
    return True


@primitive
def find(image: Image, pattern: Mask, freedom: Freedom) -> Image:
    """The solid cells of `image` on which the shape of `pattern` fits, in the colours of `pattern`."""
    out, shape = like(image), crop(pattern)
    solid, untaken, none = recolour(image, 1).cells, like(image).cells, nothing().cells
    for how in range((8 if freedom & 1 else 1) if 1 < shape.cells.size <= 200 else 0):
        copy = turn(shape, how)  # type: ignore[arg-type]
        _copy_matches(out.cells, untaken, solid, copy.cells, Piece(recolour(copy, 1).cells, 0, 0), none, none, False)
    return out


@helper
def zone(index: int, length: int, reach: int) -> int:
    """Where a line lies in a stencil: `reach` lines before a box, its first, inner and last lines, `reach` after."""
    if index < 0 or index >= length:
        return index + reach if index < 0 else index - length + reach + 3
    return reach + (1 if length == 1 or 0 < index < length - 1 else 0 if index == 0 else 2)


OWN, OWN_RARE = 10, 11
"""In a stencil, the main and the rarest colour of the object that it is placed on."""


@primitive
def stencil(image: Image, pattern: Image) -> Image:
    """Draw `pattern` around the box of `image`. Its middle 3 by 3 stretch over the box; 10 and 11 take its colours."""
    reach = (pattern.cells.shape[0] - 3) // 2
    height, width = image.cells.shape
    out = blank(height + 2 * reach, width + 2 * reach)
    main, rare = ranked_colour(image.cells, 0), ranked_colour(image.cells, -1)
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            colour = cell(pattern.cells, zone(i - reach, height, reach), zone(j - reach, width, reach))
            out[i, j] = main if colour == OWN else rare if colour == OWN_RARE else colour
    return Piece(out, image.y - reach, image.x - reach)
