"""Small local models of the training pairs. Each predicts a cell from one context, and a guess may contradict it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Ints, cell, zeros
from kernel.dsl.primitives.segments import Link
from kernel.dsl.store import mix
from kernel.grid import Grid
from kernel.jit import compiled, helper
from kernel.solver.patterns import AREA, FORM, PLACE, SHAPE, numbered, objects_of, without

INPUT_CONTEXTS = (
    *("cross", "outline", "wide outline", "area", "form", "nearest cell", "nearest object", "sights"),
    *("border", "lines", "side", "row", "column"),
)
"""A cell's four neighbours; the outlines around it; its object; where it stands to the nearest; the colours in sight;
its distance from the border; how full its lines are; its side of the figure's box; its row; its column."""
OUTPUT_CONTEXTS = ("edits", "changes", "output cross", "earlier", "left right", "top bottom")
"""What becomes of its neighbours, however turned; which of them change; their new colours; its mirror cells."""
CONTEXTS = (*INPUT_CONTEXTS, *OUTPUT_CONTEXTS)
OUTCOMES = ("colour", "edit")
"""A cell's new colour; and whether it is kept, painted or erased."""
COUNTS = ("wrong cells", "wrong cases", "mixed cases", "new cases", "bits")
"""A case is a context with an outcome. It is wrong if the other pairs have that context with other outcomes only, mixed
if its own grid has another too, and new if no other pair has it. The bits are those of an adaptive code."""
WRONG_CELLS, WRONG_CASES, MIXED_CASES, NEW_CASES, BITS = range(5)
OWN_WEIGHT, SMOOTHING, LIKELY_OUTCOMES = 2, 0.05, 4
"""In the code, a cell of the same grid counts so many times, and every outcome has been seen so often."""
_TOTAL, _SLOTS = 10, 11


@helper
def _nearest(figure: Grid) -> Ints:
    """For each cell, 1 more than the index of the nearest solid one."""
    width, nearest, queue, length = figure.shape[1], zeros(figure.size), zeros(figure.size), 0
    for at in range(figure.size):
        if figure[at // width, at % width] != CLEAR:
            nearest[at], queue[length] = at + 1, at
            length += 1
    for turn in range(figure.size if length else 0):
        i, j = queue[turn] // width, queue[turn] % width
        for dy, dx in NEIGHBOURS:
            at = (i + dy) * width + j + dx
            if 0 <= i + dy < figure.shape[0] and 0 <= j + dx < width and not nearest[at]:
                nearest[at], queue[length] = nearest[queue[turn]], at
                length += 1
    return nearest


@helper
def _unturned(codes: int) -> int:
    """A digest of 4 bits for each of the `NEIGHBOURS`, which no turn or mirror changes."""
    digest = 0
    for axis in range(4):
        one, other = codes >> 8 * axis & 15, codes >> 8 * axis + 4 & 15
        digest += mix(axis // 2, 16 * min(one, other) + max(one, other) << 8)
    return digest


@compiled("i8[:, ::1](u1[:, ::1], i8)")
def _input_keys(source: Grid, ground: int) -> Ints:
    """For each of the `INPUT_CONTEXTS` and each cell, a number for its context."""
    (height, width), figure = source.shape, without(source, source, ground)
    keys = zeros(len(INPUT_CONTEXTS) * source.size).reshape(len(INPUT_CONTEXTS), source.size)
    patches, objects = objects_of(source, Link.SIDES.value), objects_of(figure, Link.CORNERS.value)
    groups, nearest = objects_of(figure, Link.MIXED_CORNERS.value), _nearest(figure)
    rows, columns, top, left, bottom, right = zeros(height), zeros(width), height, width, 0, 0
    for i in range(height):
        for j in range(width):
            if figure[i, j] != CLEAR:
                rows[i], columns[j] = rows[i] + 1, columns[j] + 1
                top, left, bottom, right = min(top, i), min(left, j), max(bottom, i), max(right, j)
    for at in range(source.size):
        i, j, near = at // width, at % width, max(nearest[at] - 1, 0)
        own, solid, offset = (
            cell(source, i, j),
            int(source[i, j] != ground),
            256 * (i - near // width) + j - near % width,
        )
        cross, outline, wide, sights = own, 0, 0, own
        for side in range(8):
            dy, dx = NEIGHBOURS[side]
            beside, steps = cell(figure, i + dy, j + dx), 1
            outline = 16 * outline + (beside != CLEAR) + (beside == own)
            if side < 4:
                while cell(source, i + steps * dy, j + steps * dx) == ground:
                    steps += 1
                cross, sights = 256 * cross + beside, 256 * sights + cell(source, i + steps * dy, j + steps * dx)
        for y in range(i - 2, i + 3):
            for x in range(j - 2, j + 3):
                wide = 3 * wide + (cell(figure, y, x) != CLEAR) + (cell(figure, y, x) == own)
        keys[0, at], keys[1, at], keys[2, at] = cross, _unturned(outline) + solid, wide
        keys[3, at], keys[4, at] = 2 * patches[at, AREA] + solid, objects[at, FORM]
        keys[5, at] = 16 * offset + cell(source, near // width, near % width)
        keys[6, at], keys[7, at] = mix(mix(groups[near, SHAPE], groups[near, PLACE]), offset), sights
        keys[8, at] = 2 * min(i, j, height - 1 - i, width - 1 - j) + solid
        keys[9, at] = 2 * (3 * min(rows[i], 2) + min(columns[j], 2)) + solid
        keys[10, at] = (
            2 * (5 * (np.sign(i - top) + np.sign(i - bottom)) + np.sign(j - left) + np.sign(j - right)) + solid
        )
        keys[11, at], keys[12, at] = 10 * i + own, 10 * j + own
    return keys


@compiled("i8[:, ::1](u1[:, ::1], u1[:, ::1], i8)")
def _output_keys(source: Grid, result: Grid, ground: int) -> Ints:
    """The same for the `OUTPUT_CONTEXTS`; then the `OUTCOMES`."""
    (height, width), rows = result.shape, len(OUTPUT_CONTEXTS) + len(OUTCOMES)
    keys = zeros(rows * result.size).reshape(rows, result.size)
    for i in range(height):
        for j in range(width):
            at, old, own = i * width + j, cell(source, i, j), cell(result, i, j)
            edits, changes, cross = 0, int(old != ground), old
            for side in range(8):
                dy, dx = NEIGHBOURS[side]
                was, new = cell(source, i + dy, j + dx), cell(result, i + dy, j + dx)
                edits = 16 * edits + (4 if new == CLEAR else 2 * (new != was) + (new != ground))
                changes, cross = 2 * changes + (new != was), 256 * cross + new if side < 4 else cross
            earlier = cell(result, i - 1, j) << 16 | cell(result, i, j - 1) << 8 | cell(result, i - 1, j - 1)
            keys[0, at], keys[1, at], keys[2, at] = _unturned(edits) + (old != ground), changes, cross
            keys[3, at], keys[4, at], keys[5, at] = (
                16 * earlier + old,
                result[i, width - 1 - j],
                result[height - 1 - i, j],
            )
            keys[6, at], keys[7, at] = own, (own != old) * (1 + (own == ground))
    return keys


@helper
def _tally(counts: Ints, cases: Ints, contexts: Ints, start: int, end: int, step: int) -> None:
    for at in range(start, end):
        counts[cases[at]] += step
        counts[_SLOTS * contexts[at] + _TOTAL] += step


@compiled("f8[:, :, :, ::1](i8[:, ::1], i8[::1], i8)")
def _counts(keys: Ints, starts: Ints, trained: int) -> NDArray[np.float64]:
    """`keys` has the `CONTEXTS` and `OUTCOMES` of the cells of all the pairs, which begin at `starts`."""
    found = np.zeros((len(starts) - 1, len(COUNTS), len(OUTCOMES), len(CONTEXTS)))
    cases = zeros(keys.shape[1])
    for kind in range(len(CONTEXTS)):
        contexts, count = numbered(keys[kind])
        for outcome in range(len(OUTCOMES)):
            others, own = zeros(_SLOTS * count), zeros(_SLOTS * count)
            for at in range(len(cases)):
                cases[at] = _SLOTS * contexts[at] + keys[len(CONTEXTS) + outcome, at]
            _tally(others, cases, contexts, 0, starts[trained], 1)
            for pair in range(len(starts) - 1):
                start, end, chance, bits = starts[pair], starts[pair + 1], 1.0, 0.0
                _tally(others, cases, contexts, start, end if pair < trained else start, -1)
                wrong_cells = wrong = mixed = new = 0
                for at in range(start, end):
                    case, total = cases[at], _SLOTS * contexts[at] + _TOTAL
                    is_first, is_wrong = own[case] == 0, others[case] == 0 and others[total] > 0
                    wrong_cells, wrong = wrong_cells + is_wrong, wrong + (is_wrong and is_first)
                    mixed, new = mixed + (is_first and own[total] > 0), new + (is_first and others[case] == 0)
                    seen = others[total] + OWN_WEIGHT * own[total] + LIKELY_OUTCOMES * SMOOTHING
                    chance *= (others[case] + OWN_WEIGHT * own[case] + SMOOTHING) / seen
                    if chance < 1e-200 or at == end - 1:  # A logarithm for every cell would take most of the time.
                        chance, bits = 1.0, bits - math.log2(chance)
                    own[case], own[total] = own[case] + 1, own[total] + 1
                _tally(own, cases, contexts, start, end, -1)
                _tally(others, cases, contexts, start, end if pair < trained else start, 1)
                row = found[pair, :, outcome, kind]
                row[WRONG_CELLS], row[WRONG_CASES], row[MIXED_CASES], row[NEW_CASES] = wrong_cells, wrong, mixed, new
                row[BITS] = bits
    return found


def contradictions(
    befores: Sequence[Grid], outputs: Sequence[Grid], grounds: Sequence[int], trained: int
) -> NDArray[np.float64]:
    """For each output, the `COUNTS` by outcome and context, under the first `trained` pairs but its own."""
    inputs: dict[tuple[int, int, bytes], Ints] = {}
    keys = []
    for before, output, ground in zip(befores, outputs, grounds, strict=True):
        if (key := (ground, len(before), before.tobytes())) not in inputs:
            inputs[key] = _input_keys(before, ground)
        keys.append(np.vstack([inputs[key], _output_keys(before, output, ground)]))
    return _counts(np.hstack(keys), np.cumsum([0, *(output.size for output in outputs)]), trained)
