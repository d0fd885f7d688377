"""The small patterns of a pair that no other training pair shows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import NEIGHBOURS, Ints, cell
from kernel.dsl.store import mix
from kernel.grid import Grid
from kernel.jit import compiled
from kernel.task import Pair

KINDS = ("patches", "outlines", "recolourings", "edits", "edit outlines", "neighbours", "kept outlines")
"""Around a cell: the output's colours; which of them equal its own; its colour before and after; which cells change;
those two outlines together; the set of colours beside it; and, where nothing changes, the input's outline."""
_SLOTS = 1 << 14


@compiled("i8[:, ::1](u1[:, ::1], u1[:, ::1], i8)")
def _keys(source: Grid, result: Grid, ground: int) -> Ints:
    """For each cell of `result` and each kind, a number for its pattern, or -1 where that tells nothing."""
    height, width = result.shape
    aligned, keys = source.shape[0] == height and source.shape[1] == width, np.empty((height * width, 7), np.int64)
    for i in range(height):
        for j in range(width):
            own, old = cell(result, i, j), cell(source, i, j) if aligned else ground
            patch, outline, old_outline, edits, beside = own, int(own == ground), int(old == ground), 0, 0
            for dy, dx in NEIGHBOURS:
                new = cell(result, i + dy, j + dx)
                was = cell(source, i + dy, j + dx) if aligned else ground
                new, was = (ground, ground) if new > 9 else (new, was)
                patch, outline, old_outline = (
                    10 * patch + new,
                    2 * outline + (new == own),
                    2 * old_outline + (was == old),
                )
                edits, beside = 2 * edits + (new != was), beside | 1 << new
            changed, row = own != old, keys[i * width + j]
            row[0] = mix(1, patch) if changed or edits else -1
            row[1] = mix(2, outline) if changed or edits else -1
            row[2] = mix(3, 10 * old + own) if changed or old != ground else -1
            row[3] = mix(4, edits) if changed else -1
            row[4] = mix(mix(5, old_outline), 2 * edits + changed) if changed or edits else -1
            row[5] = mix(mix(6, own), beside) if changed or edits else -1
            row[6] = mix(mix(7, old_outline), old) if not (changed or edits) and old != ground else -1
            for kind in range(7):
                row[kind] = row[kind] & (_SLOTS - 1) if row[kind] != -1 else _SLOTS
    return keys


def novelty(pairs: Sequence[Pair], trained: int, on_black: bool) -> NDArray[np.float64]:
    """For each pair and kind, the share of its patterns that none of the first `trained` pairs but itself has."""
    grounds = [0 if on_black else int(np.bincount(pair.input.ravel()).argmax()) for pair in pairs]
    keys = [
        _keys(np.array(x, order="C"), np.array(y, order="C"), at) for (x, y), at in zip(pairs, grounds, strict=True)
    ]
    kinds, shown = np.arange(len(KINDS)), np.zeros((_SLOTS + 1, len(KINDS)), np.int8)
    for each in keys[:trained]:
        shown[each, kinds] += 1  # Once for each pair, however many of its cells share a key.
    telling = [each < _SLOTS for each in keys]
    new = [((shown[each, kinds] == (at < trained)) & telling[at]).sum(axis=0) for at, each in enumerate(keys)]
    return np.array(new) / np.array([each.sum(axis=0) for each in telling]).clip(1)
