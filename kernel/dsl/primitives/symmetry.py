"""Finding symmetries with free axes, and using them to repair or complete an image."""

from enum import IntEnum

import numpy as np

from kernel.dsl.piece import CLEAR, Ints, Piece, blank, cell, commonest, copy, histogram, nothing, zeros
from kernel.dsl.primitives.geometry import crop, reflect, turn
from kernel.dsl.primitives.overlays import unite
from kernel.dsl.registry import primitive
from kernel.dsl.types import Image, Mask
from kernel.grid import Grid
from kernel.jit import helper, lean_helper


class Symmetry(IntEnum):
    """A set of turns, one bit each. The bit of `unturned` stands for translation."""

    PERIODIC = 0b00000001
    ISOMETRIC = 0b11111110
    ANYHOW = 0b11111111


class Group(IntEnum):
    """A group of turns about one centre, one bit each."""

    LEFT_RIGHT = 0b00000011
    TOP_BOTTOM = 0b00000101
    TWOFOLD = 0b00001001
    BOTH_WAYS = 0b00001111
    FOURFOLD = 0b01101001
    EIGHTFOLD = 0b11111111


_SAMPLES = 32
_KEPT = 24
"""How many of the best supported symmetries are used."""


@lean_helper
def _support(cells: Grid, other: Grid, y: int, x: int, common: int, tolerance: int) -> int:
    """The evidence that `other`, laid at (y, x), repeats `cells`; -1 if over `tolerance` in 16 known cells differ."""
    top, bottom = max(y, 0), min(cells.shape[0], other.shape[0] + y)
    left, right = max(x, 0), min(cells.shape[1], other.shape[1] + x)
    agreed = plain = differed = 0
    for i in range(top, bottom):
        for j in range(left, right):
            one, two = cells[i, np.uint64(j)], other[i - y, np.uint64(j - x)]
            known = (one != CLEAR) & (two != CLEAR)
            agreed += known & (one == two)
            plain += (one == two) & (one == common)
            differed += known & (one != two)
        if 16 * differed > tolerance * (agreed + differed + 12):
            return -1
    return 4 * (agreed - plain) + plain - 8 * differed if agreed > plain + differed else -1


@helper
def _samples(cells: Grid, common: int) -> Ints:
    """Row, column and colour of a few scattered cells that are neither transparent nor `common`."""
    samples, count = zeros(3 * _SAMPLES), 0
    for step in range(cells.size):
        i, j = divmod(step * 4099 % cells.size, cells.shape[1])
        if cells[i, j] != CLEAR and cells[i, j] != common:
            samples[count], samples[count + 1], samples[count + 2] = i, j, cells[i, j]
            count += 3
            if count == len(samples):
                break
    return samples[:count]


@lean_helper
def _lead(samples: Ints, other: Grid, y: int, x: int, tolerance: int) -> int:
    """How many more samples agree than differ: a quick test that rules out nearly every false symmetry."""
    lead = 0
    for at in range(0, len(samples), 3):
        colour = cell(other, samples[at] - y, samples[at + 1] - x)
        if colour != CLEAR:
            lead += 1 if colour == samples[at + 2] else -1
            if colour != samples[at + 2] and (not tolerance or lead < -1):
                return 0
        elif at > len(samples) // 2 + 12 and lead <= 0:
            break
    return lead


@lean_helper
def _insert(best: Ints, merit: int, how: int, y: int, x: int) -> None:
    """Keep a symmetry in a flat list that is sorted by merit and ends with a spare place."""
    at = len(best) - 4
    while at and best[at - 4] < merit:
        for k in range(4):
            best[at + k] = best[at - 4 + k]
        at -= 4
    best[at], best[at + 1], best[at + 2], best[at + 3] = merit, how, y, x


@helper
def _symmetries(image: Image, kinds: int, tolerance: int) -> Ints:
    """Support, turn, y and x of the best ways to lay a turned copy on the image, in a flat list, best first."""
    height, width = image.cells.shape
    found, counts = zeros(4 * _KEPT + 4), histogram(image.cells)
    common = commonest(counts)
    if 2 * counts[10] > height * width:
        # With most cells unknown, a rotation about a free centre fits by chance, and is the dearest to look for.
        kinds &= 0 if tolerance else ~0b01101000
    samples = _samples(image.cells, common)
    for how in range(8):
        if not kinds >> how & 1 or not len(samples) or (tolerance and how in (5, 6)):
            continue
        other = turn(image, how).cells  # type: ignore[arg-type]
        likely = zeros(4 * (_KEPT if how == 0 else 6) + 4)
        for y in range(0 if how == 1 else 1 - other.shape[0], 1 if how == 1 else height):
            # A mirror slides only across its axis.
            rows = min(height, other.shape[0] + y) - max(y, 0)
            columns = (height * width + 4 * rows - 1) // (4 * rows)
            first, last = columns - other.shape[1], width - columns
            if how == 2 or how == 4 or how == 7:
                only = 0 if how == 2 else -y if how == 4 else y + width - height
                first, last = max(first, only), min(last, only)
            for x in range(first, last + 1 if columns <= min(width, other.shape[1]) else first):
                lead = _lead(samples, other, y, x, tolerance) if how or y or x else 0
                if lead > 0 and 128 * lead + 127 - abs(y) - abs(x) > likely[-8]:
                    _insert(likely, 128 * lead + 127 - abs(y) - abs(x), how, y, x)
        for at in range(0, len(likely) - 4, 4):
            y, x = likely[at + 2], likely[at + 3]
            support = _support(image.cells, other, y, x, common, tolerance) if likely[at] else 0
            if support >= 8:
                _insert(found, support, how, y, x)
    count = 0
    while count < _KEPT and found[4 * count]:
        count += 1
    return found[: 4 * count]


@lean_helper
def _counterpart(cells: Grid, symmetries: Ints, at: int, i: int, j: int) -> int:
    """The cell that the symmetry at index `at` lays on (i, j)."""
    how, y, x = symmetries[at + 1], i - symmetries[at + 2], j - symmetries[at + 3]
    height, width = (cells.shape[1], cells.shape[0]) if how & 4 else cells.shape
    y, x = height - 1 - y if how & 2 else y, width - 1 - x if how & 1 else x
    return cell(cells, x, y) if how & 4 else cell(cells, y, x)


@primitive
def repair(image: Image, kinds: Symmetry) -> Image:
    """Fill transparent cells from their counterparts under the symmetries that the solid cells obey."""
    holes = histogram(image.cells)[10]
    if not holes:
        return image
    out, symmetries = copy(image), _symmetries(image, kinds, 0)
    at = 0
    while holes and at < len(symmetries):
        before = holes
        for i in range(out.cells.shape[0]):
            for j in range(out.cells.shape[1]):
                if out.cells[i, j] == CLEAR:
                    out.cells[i, j] = _counterpart(out.cells, symmetries, at, i, j)
                    holes -= out.cells[i, j] != CLEAR
        at = 0 if holes < before else at + 4
    return out


@primitive
def denoise(image: Image, kinds: Symmetry) -> Image:
    """Give each cell the commonest colour of its counterparts under the symmetries that most cells obey."""
    out, symmetries, votes = copy(image), _symmetries(image, kinds, 5), zeros(11)
    for i in range(out.cells.shape[0] if len(symmetries) else 0):
        for j in range(out.cells.shape[1]):
            for colour in range(11):
                votes[colour] = 0
            votes[min(image.cells[i, j], 10)] = 3
            for at in range(0, len(symmetries), 4):
                if 3 * symmetries[at] > symmetries[0]:
                    votes[min(_counterpart(image.cells, symmetries, at, i, j), 10)] += 2
            out.cells[i, j] = commonest(votes)
    return out


@primitive
def hub(image: Image, group: Group) -> Mask:
    """The centre about which the most solid cells meet their like under `group`, as a box of 1 or 2 cells a side."""
    figure = crop(image)
    height, width = figure.cells.shape
    ys, xs, count = zeros(height * width), zeros(height * width), 0
    for i in range(height):
        for j in range(width):
            if figure.cells[i, j] != CLEAR:
                ys[count], xs[count] = i, j
                count += 1
    if not 1 < count <= 160:
        return nothing()
    # Every two cells of one colour vote, for each turn, for the doubled centre that takes one to the other.
    # A mirror's vote is for a whole line of centres.
    votes, columns, rows = zeros(4 * height * width), zeros(2 * width), zeros(2 * height)
    halves, quarters = group >> 3 & 1, (group >> 5 & 1) + (group >> 6 & 1)
    for one in range(count):
        for other in range(count):
            if one == other or figure.cells[ys[one], xs[one]] != figure.cells[ys[other], xs[other]]:
                continue
            y, x, dy, dx = ys[one] + ys[other], xs[one] + xs[other], ys[other] - ys[one], xs[other] - xs[one]
            columns[x] += group >> 1 & (dy == 0)
            rows[y] += group >> 2 & (dx == 0)
            votes[y * 2 * width + x] += halves
            if quarters and 0 <= y + dx < 2 * height - 1 and 0 <= x - dy < 2 * width - 1:
                votes[(y + dx) * 2 * width + x - dy] += quarters
    y, x, most = 0, 0, -(1 << 30)
    for i in range(2 * height - 1):
        for j in range(2 * width - 1):
            merit = 256 * (votes[i * 2 * width + j] + rows[i] + columns[j]) - abs(i - height + 1) - abs(j - width + 1)
            y, x, most = (i, j, merit) if merit > most else (y, x, most)
    return Piece(blank(1 + (y & 1), 1 + (x & 1)), figure.y + y // 2, figure.x + x // 2)


@primitive
def kaleidoscope(image: Image, pivot: Mask, group: Group) -> Image:
    """The image on top of its turns about the centre of `pivot`."""
    out = figure = crop(image)
    for how in range(1, 8):
        if group >> how & 1 and out.cells.size:
            out = unite(reflect(figure, pivot, how), out)  # type: ignore[arg-type]
    return out


@primitive
def symmetrise(image: Image, group: Group) -> Image:
    """Complete a figure under `group`, about the centre that suits it best."""
    pivot = hub(image, group)
    return kaleidoscope(image, pivot, group) if pivot.cells.size else pivot


@primitive
def unfold(image: Image, group: Group) -> Image:
    """Complete a figure under `group`, about the centre of its box."""
    return kaleidoscope(image, image, group)
