"""The training pairs as the cases on which individuals are judged."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.breeding.credit import (
    COVERED_HARM,
    FULL_HARM,
    PLANES,
    RARITY_UNIT,
    REGION,
    RESIZED,
    START,
    TARGET,
    TOTAL,
    WANTED,
)
from kernel.dsl.piece import Ints
from kernel.dsl.terms import BACKGROUND
from kernel.fit.bitsets import Rows, unpack
from kernel.fit.cell_layout import CellLayout
from kernel.fit.problem import Problem, grids_of, numbers

type Flags = NDArray[np.bool_]

MAX_CASES = 8
COMMONEST = 0.6
"""No kind of cell is taken to be commoner than this."""


class Cases(NamedTuple):
    pairs: Ints
    frames: Ints
    planes: Rows
    """`credit` has their formats."""

    @property
    def resized(self) -> bool:
        return bool(self.frames[0, RESIZED])


def _rarities(planes: Rows) -> Ints:
    rows = []
    for region in range(2):
        cells = planes[:, planes[REGION] == region]
        shares = np.bincount(cells[TARGET], cells[WANTED], 10) / max(cells.shape[1], 1) + 1e-4
        rows += [*shares, (shares**2).sum() / shares.sum(), shares.sum()]
    return (-RARITY_UNIT * np.log2(np.clip(rows, None, COMMONEST))).astype(np.int64)


def _cases(frames: Ints, resized: bool, target: Rows, wanted: Flags, changed: Flags, figure: Flags) -> Cases:
    """Those pairs that have a wanted cell."""
    planes = np.zeros((PLANES, len(target)), np.uint8)
    planes[:-1] = target.clip(max=9), wanted, np.where(changed, COVERED_HARM, FULL_HARM), figure
    totals = np.add.reduceat(wanted.astype(np.int64), frames[:, START])
    table = np.column_stack(
        [
            frames,
            totals.clip(resized),
            np.full(len(frames), resized),
            [_rarities(planes[:, at : at + h * w]) for at, h, w in frames.tolist()],
        ]
    )
    pairs = np.flatnonzero(table[:, TOTAL])[:MAX_CASES]
    return Cases(pairs, table[pairs], planes)


def painting(layout: CellLayout, pairs: int, wanted: Ints) -> Cases:
    """To mend the `wanted` cells of a canvas."""
    target = layout.target[0, : 64 * layout.train]
    return _cases(layout.frames[:pairs], False, target, unpack(wanted), unpack(layout.wrong), unpack(layout.figure))


def making(problem: Problem) -> Cases:
    """To make outputs of other sizes than the canvas's. What they have besides the background is wanted."""
    scope, sizes = problem.scope, problem.output_shapes.prod(axis=1)
    target = np.concatenate([grid.ravel() for grid in grids_of(scope, problem.outputs, problem.pairs)])
    grounds = numbers(problem.words, np.array([scope.value(BACKGROUND)]), problem.pairs)[0]
    wanted, frames = target != grounds.repeat(sizes), np.column_stack([sizes.cumsum() - sizes, problem.output_shapes])
    return _cases(frames, True, target, wanted, wanted, np.zeros_like(wanted))
