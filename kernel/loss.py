"""The paper's distance between two grids. Its loss is the mean distance over the training pairs."""

import math

import numpy as np

from kernel.grid import Grid
from kernel.jit import helper


@helper
def distance(guess: Grid, truth: Grid) -> float:
    """The share of cells that differ; for unequal shapes, 1 plus the distance of the colour histograms.

    Cells of `guess` that hold no colour count as black.
    """
    same_shape = guess.shape[0] == truth.shape[0] and guess.shape[1] == truth.shape[1]
    if same_shape:
        wrong = 0
        for i in range(truth.shape[0]):
            for j in range(truth.shape[1]):
                wrong += (guess[i, j] if guess[i, j] < 10 else 0) != truth[i, j]
        return wrong / truth.size
    surplus = np.zeros(10, np.int64)
    for grid, sign in ((guess, 1), (truth, -1)):
        for i in range(grid.shape[0]):
            for j in range(grid.shape[1]):
                surplus[grid[i, j] if grid[i, j] < 10 else 0] += sign
    squares = 0.0
    for count in surplus:
        squares += float(count * count)
    return 1 + math.sqrt(squares)
