"""What painting each training cell in a wrong colour would mean."""

import numpy as np

from kernel.dsl.piece import Ints
from kernel.fit.bitsets import Rows, unpack
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import BLANK
from kernel.fit.problem import Problem

EXPOSED, HIDDEN, COVERED = range(3)
"""The output shows the background there; the unchanged figure, which may lie on top; or other paint, which may too."""
KIND = 3
WANTED, ON_GROUND = 4, 8
"""Flags: the cell is still to be mended; the output paints on the background there."""


def cell_states(problem: Problem, layout: CellLayout, wanted: Ints) -> Rows:
    canvas, blank = layout.rows([problem.canvas, problem.scope.value(BLANK)], False)
    target = layout.target[0, : len(canvas)]
    kinds = np.where(target == blank, EXPOSED, np.where(target == canvas, HIDDEN, COVERED))
    return (kinds + WANTED * unpack(wanted) + ON_GROUND * ((canvas == blank) & (target != blank))).astype(np.uint8)
