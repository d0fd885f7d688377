"""The shapes and small patterns of an output that neither its own input nor another training output shows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, blank, zeros
from kernel.dsl.primitives.segments import Link, components
from kernel.dsl.store import mix
from kernel.grid import Grid
from kernel.jit import compiled, helper

KINDS = ("forms", "objects", "changed forms", "2 by 2", "3 by 3", "adjoining colours")
"""An object's shape however turned; its shape and colour; the former, of the cells that change; and three of cells."""
ORIGINS = ("input", "input or pairs")
"""Where a pattern may have come from."""
AREA, FORM, SHAPE, PLACE = range(4)
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)


@helper
def without(cells: Grid, others: Grid, ground: int) -> Grid:
    """Transparent where `cells` has the colour `ground`, or that of `others` if those are given."""
    kept = blank(cells.shape[0], cells.shape[1])
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            if cells[i, j] != (others[i, j] if ground < 0 else ground):
                kept[i, j] = cells[i, j]
    return kept


@helper
def objects_of(cells: Grid, link: int) -> Ints:
    """For each cell, its object's `AREA`, `FORM` and `SHAPE`, and its `PLACE` in that object. 0 where it is in none."""
    labels, width = components(cells, link), cells.shape[1]
    boxes, sums, found = zeros(4 * cells.size + 4), zeros(4 * cells.size + 4), zeros(4 * cells.size)
    for at in range(cells.size):
        box, i, j = 4 * labels[at], at // width, at % width
        if not sums[box + AREA]:
            boxes[box + _TOP], boxes[box + _LEFT] = i, j
        boxes[box + _LEFT], boxes[box + _RIGHT] = min(boxes[box + _LEFT], j), max(boxes[box + _RIGHT], j)
        boxes[box + _BOTTOM] = i
        sums[box + AREA] += 1
    for at in range(cells.size):
        box = 4 * labels[at]
        if box:
            y = 2 * (at // width) - boxes[box + _TOP] - boxes[box + _BOTTOM]
            x = 2 * (at % width) - boxes[box + _LEFT] - boxes[box + _RIGHT]
            found[4 * at + PLACE] = mix(y, x << 8)
            sums[box + SHAPE] += found[4 * at + PLACE]
            sums[box + FORM] += mix(min(abs(y), abs(x)), max(abs(y), abs(x)) << 8)
    for at in range(cells.size):
        for fact in range(PLACE if labels[at] else 0):
            found[4 * at + fact] = sums[4 * labels[at] + fact]
    return found.reshape(cells.size, 4)


@helper
def numbered(keys: Ints) -> tuple[Ints, int]:
    """The keys as numbers from 0, which are equal where the keys are, and how many different ones there are."""
    size = 64
    while size < 2 * len(keys):
        size *= 2
    firsts, numbers, count = zeros(size), zeros(len(keys)), 0
    for at in range(len(keys)):
        slot = mix(1, keys[at]) & (size - 1)
        while firsts[slot] and keys[firsts[slot] - 1] != keys[at]:
            slot = (slot + 1) & (size - 1)
        if firsts[slot]:
            numbers[at] = numbers[firsts[slot] - 1]
        else:
            firsts[slot], numbers[at] = at + 1, count
            count += 1
    return numbers, count


@compiled("i8[::1](u1[:, ::1])")
def patch_counts(grid: Grid) -> Ints:
    """For each colour, the number of its connected parts."""
    labels, counts, last = components(grid, Link.SIDES.value), zeros(10), 0
    for at in range(grid.size):
        if labels[at] > last:
            last = labels[at]
            counts[grid[at // grid.shape[1], at % grid.shape[1]]] += 1
    return counts


@compiled("i8[:, ::1](u1[:, ::1], u1[:, ::1], i8)")
def _keys(grid: Grid, before: Grid, ground: int) -> Ints:
    """For each kind and cell, a number for its pattern, or 0 where it has none."""
    (height, width), keys = grid.shape, zeros(len(KINDS) * grid.size).reshape(len(KINDS), grid.size)
    objects = objects_of(without(grid, grid, ground), Link.CORNERS.value)
    changes = objects_of(without(grid, before, -1), Link.CORNERS.value)
    for i in range(height):
        for j in range(width):
            at, own = i * width + j, np.int64(grid[i, j])
            above, left = np.int64(grid[max(i - 1, 0), j]), np.int64(grid[i, max(j - 1, 0)])
            keys[0, at], keys[1, at], keys[2, at] = objects[at, FORM], objects[at, SHAPE] * (1 + own), changes[at, FORM]
            if i and j:
                keys[3, at] = 1 + ((10 * own + above) * 10 + left) * 10 + grid[i - 1, j - 1]
            if 0 < i < height - 1 and 0 < j < width - 1:
                keys[4, at] = 1 + own
                for dy, dx in NEIGHBOURS:
                    keys[4, at] = 10 * keys[4, at] + grid[i + dy, j + dx]
            keys[5, at] = 1 << own | 1 << above | 1 << left
    return keys


@compiled("i8[:, :, ::1](i8[:, ::1], i8[::1], i8)")
def _count_new(keys: Ints, starts: Ints, trained: int) -> Ints:
    """`keys` has the cells of the training inputs, of the test input, and then of the outputs, at `starts`."""
    outputs, first = len(starts) - trained - 2, trained + 1
    found = zeros(outputs * len(ORIGINS) * len(keys)).reshape(outputs, len(ORIGINS), len(keys))
    for kind in range(len(keys)):
        numbers, count = numbered(keys[kind])
        pairs, met = zeros(count), zeros(count)
        for pair in range(trained):
            for at in range(starts[first + pair], starts[first + pair + 1]):
                pairs[numbers[at]] = pair + 1 if pairs[numbers[at]] in (0, pair + 1) else -1
        for output in range(outputs):
            for at in range(starts[min(output, trained)], starts[min(output, trained) + 1]):
                met[numbers[at]] = output + 1
            for at in range(starts[first + output], starts[first + output + 1]):
                if keys[kind, at] and met[numbers[at]] != output + 1:
                    met[numbers[at]] = output + 1
                    found[output, 0, kind] += 1
                    found[output, 1, kind] += pairs[numbers[at]] in (0, output + 1)
    return found


def novelty(
    inputs: Sequence[Grid], befores: Sequence[Grid], outputs: Sequence[Grid], grounds: Sequence[int]
) -> NDArray[np.int64]:
    """For each output, origin and kind, how many different patterns are not found there.

    The last of the `inputs` is the test's, and has the outputs that the others leave. Each output has its own of the
    `grounds`, and is compared cell by cell with its own of the `befores`.
    """
    keys = [
        *(_keys(grid, np.full_like(grid, CLEAR), ground) for grid, ground in zip(inputs, grounds, strict=False)),
        *map(_keys, outputs, befores, grounds),
    ]
    for each in keys[: len(inputs)]:
        each[KINDS.index("changed forms")] = each[KINDS.index("forms")]
    return _count_new(np.hstack(keys), np.cumsum([0, *(each.shape[1] for each in keys)]), len(inputs) - 1)
