"""Inside, outside, edges and neighbourhoods."""

import numpy as np

from kernel.dsl.piece import CLEAR, NEIGHBOURS, NONE, Ints, cell, commonest, copy, draw, histogram, like, nothing, zeros
from kernel.dsl.primitives.colours import fill, invert
from kernel.dsl.primitives.geometry import crop, pad
from kernel.dsl.primitives.overlays import cut, only, overlay, without
from kernel.dsl.primitives.segments import components
from kernel.dsl.registry import primitive
from kernel.dsl.types import Axes, Image, Mask, Number
from kernel.grid import Grid
from kernel.jit import helper


@primitive
def enclosed(walls: Mask) -> Mask:
    """The cells that no path from the border reaches without crossing `walls`."""
    out = invert(walls)
    height, width = out.cells.shape
    labels, open_ = components(out.cells, 0), zeros(height * width + 1)
    for i in range(height):
        open_[labels[i * width]] = open_[labels[i * width + width - 1]] = 1
    for j in range(width):
        open_[labels[j]] = open_[labels[(height - 1) * width + j]] = 1
    for i in range(height):
        for j in range(width):
            if open_[labels[i * width + j]]:
                out.cells[i, j] = CLEAR
    return out


@primitive
def solid(image: Image) -> Image:
    """Fill the holes with the main colour."""
    out = enclosed(image)
    draw(out.cells, image.cells, 0, 0)
    return out


@primitive
def box(image: Image) -> Image:
    """Fill the box around the solid cells with the main colour."""
    cropped = crop(image)
    return fill(like(cropped), commonest(histogram(cropped.cells)))


@primitive
def grow(image: Image, axes: Axes) -> Image:
    """Spread every solid cell to its transparent neighbours."""
    out = pad(image, 1)
    for k in range(7, -1, -1):
        if axes >> (k >> 1) & 1:
            draw(out.cells, image.cells, 1 + NEIGHBOURS[k][0], 1 + NEIGHBOURS[k][1])
    draw(out.cells, image.cells, 1, 1)
    return out


@primitive
def outline(image: Image, axes: Axes) -> Image:
    """The transparent neighbours of solid cells, in their colours."""
    return without(grow(image, axes), image)


@primitive
def interior(image: Image, axes: Axes) -> Image:
    """The cells whose neighbours all share their colour."""
    out, cells = like(image), image.cells
    height, width = cells.shape
    down, across = int(axes != Axes.HORIZONTAL), int(axes != Axes.VERTICAL)
    for i in range(down, height - down):
        for j in range(across, width - across):
            inside = cells[i, j] != CLEAR
            for k in range(8 if inside else 0):
                if axes >> (k >> 1) & 1:
                    inside &= cells[np.uint64(i + NEIGHBOURS[k][0]), np.uint64(j + NEIGHBOURS[k][1])] == cells[i, j]
            out.cells[i, j] = cells[i, j] if inside else CLEAR
    return out


@primitive
def edge(image: Image, axes: Axes) -> Image:
    """The cells with a neighbour of another colour."""
    return without(image, interior(image, axes))


@primitive
def blocks(image: Image, side: Number) -> Image:
    """The cells that lie in a square of one colour with `side` cells a side."""
    out, cells = like(image), image.cells
    height, width = cells.shape
    largest = zeros(height * width)
    for i in range(height):
        for j in range(width):
            at, colour = i * width + j, cells[i, j]
            largest[at] = 1
            if i and j and cells[i - 1, j] == colour and cells[i, j - 1] == colour and cells[i - 1, j - 1] == colour:
                largest[at] += min(largest[at - 1], largest[at - width], largest[at - width - 1])
            if largest[at] >= side and colour != CLEAR:
                for y in range(i - side + 1, i + 1):
                    for x in range(j - side + 1, j + 1):
                        out.cells[y, x] = colour
    return out


@helper
def _elect(region: Image, seeds: Grid, abstain: Grid) -> Image:
    """Paint each object of `region` in the commonest colour of the seeds in or beside it, bar its `abstain` colour."""
    out = like(region)
    height, width = out.cells.shape
    labels, count = components(region.cells, 0), 0
    for label in labels:
        count = max(count, label)
    votes = zeros(11 * (count + 1))
    for i in range(height):
        for j in range(width):
            for k in range(5 if labels[i * width + j] else 0):
                colour = cell(seeds, i + NEIGHBOURS[k][0], j + NEIGHBOURS[k][1]) if k < 4 else cell(seeds, i, j)
                if colour < 10 and colour != cell(abstain, i, j):
                    votes[11 * labels[i * width + j] + colour] += 1
    for label in range(count + 1):
        votes[11 * label + 10] = commonest(votes[11 * label : 11 * label + 10])
    for i in range(height):
        for j in range(width):
            out.cells[i, j] = votes[11 * labels[i * width + j] + 10]
    return out


@primitive
def flood(seeds: Image, region: Mask) -> Image:
    """Paint each object of `region` in the commonest colour of the seeds in or beside it."""
    return _elect(region, cut(seeds, region).cells, nothing().cells)


@primitive
def surround(image: Image) -> Image:
    """Paint each object in the commonest other colour beside it."""
    return _elect(image, image.cells, image.cells)


@primitive
def majority(image: Image) -> Image:
    """Give each cell the commonest colour of the nine around it; its own wins a tie."""
    out, columns = like(image), zeros(image.cells.shape[1] + 2)
    height, width = out.cells.shape
    for i in range(height):
        # One word counts all ten colours, in five bits each.
        for j in range(width):
            columns[j + 1] = 0
            for y in range(max(i - 1, 0), min(i + 2, height)):
                columns[j + 1] += 2 << 5 * min(image.cells[y, j], 10)
        for j in range(width):
            own = min(image.cells[i, j], 10)
            votes, most = columns[j] + columns[j + 1] + columns[j + 2] - (1 << 5 * own), 0
            if own < 10 and votes >> 5 * own & 31 > 8:
                out.cells[i, j] = own
                continue
            for colour in range(10 if votes & (1 << 50) - 1 else 0):
                if votes >> 5 * colour & 31 > most:
                    out.cells[i, j], most = colour, votes >> 5 * colour & 31
    return out


@primitive
def nearest_colour(image: Image) -> Image:
    """Give each cell the colour of the nearest solid cell; transparent where two colours tie."""
    out = copy(image)
    height, width = out.cells.shape
    steps, queue, end = zeros(height * width), zeros(height * width), 0
    for at in range(height * width):
        if image.cells[at // width, at % width] != CLEAR:
            steps[at], queue[end] = 1, at
            end += 1
    start = 0
    while start < end:
        i, j = queue[start] // width, queue[start] % width
        start += 1
        for k in range(4):
            y, x = i + NEIGHBOURS[k][0], j + NEIGHBOURS[k][1]
            if 0 <= y < height and 0 <= x < width:
                if not steps[y * width + x]:
                    steps[y * width + x], queue[end] = steps[i * width + j] + 1, y * width + x
                    out.cells[y, x] = out.cells[i, j]
                    end += 1
                elif steps[y * width + x] > steps[i * width + j] and out.cells[y, x] != out.cells[i, j]:
                    out.cells[y, x] = CLEAR
    return out


@helper
def _walked(starts: Grid, passable: Grid) -> Ints:
    """For each cell in reading order, the cells on a shortest walk to it from one of `starts`; 0 if there is none."""
    height, width = passable.shape
    lengths, queue, start, end = zeros(height * width), zeros(height * width), 0, 0
    for at in range(height * width):
        if starts[at // width, at % width] != CLEAR:
            lengths[at], queue[end], end = 1, at, end + 1
    while start < end:
        here, start = queue[start], start + 1
        for k in range(4):
            y, x = here // width + NEIGHBOURS[k][0], here % width + NEIGHBOURS[k][1]
            if cell(passable, y, x) != CLEAR and not lengths[y * width + x]:
                lengths[y * width + x], queue[end], end = lengths[here] + 1, y * width + x, end + 1
    return lengths


@primitive
def path(ends: Image, region: Mask) -> Mask:
    """The cells of `region` on a shortest walk from the first solid cell of `ends` to the last."""
    stops, passable = cut(ends, region).cells, overlay(region, ends).cells
    height, width = stops.shape
    first = last = -1
    for at in range(height * width):
        if stops[at // width, at % width] != CLEAR:
            first, last = at if first < 0 else first, at
    out = like(region)
    if first == last:
        return out
    out.cells[first // width, first % width] = 1
    there = _walked(out.cells, passable)
    out.cells[first // width, first % width], out.cells[last // width, last % width] = CLEAR, 1
    back = _walked(out.cells, passable)
    for at in range(height * width):
        out.cells[at // width, at % width] = 1 if there[at] and there[at] + back[at] == there[last] + 1 else CLEAR
    return only(out, region) if there[last] else like(region)


@primitive
def steps(image: Image, other: Mask, region: Mask) -> Number:
    """The fewest steps through `region` from `image` to `other`; undefined if there is no way."""
    ends = cut(other, region).cells
    lengths, fewest = _walked(cut(image, region).cells, overlay(region, other).cells), NONE
    for at in range(len(lengths)):
        if lengths[at] and ends[at // ends.shape[1], at % ends.shape[1]] != CLEAR:
            fewest = lengths[at] - 1 if fewest == NONE else min(fewest, lengths[at] - 1)
    return fewest
