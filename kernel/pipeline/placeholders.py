"""Guesses that say nothing: what another solver writes for a task that it had no time for."""

from collections import Counter
from collections.abc import Mapping, Sequence

from kernel.files.submission import Submission
from kernel.grid import Grid
from kernel.pipeline.journal import grid_digest
from kernel.solver.solution import Guess

STOCK_TASKS = 3
"""A grid that is given for this many tasks is a stock answer. Two may be one task under two ids."""

type Row = tuple[str, int]
"""A task's id, and the index of a test input."""


class Placeholders:
    def __init__(self, theirs: Submission, found: Mapping[Row, Sequence[Guess]], inputs: Mapping[Row, str]) -> None:
        """`found` has the guesses of the runs, and `inputs` the digests of the test inputs."""
        uses = {(grid_digest(grid), id) for (id, _), grids in theirs.items() for grid in grids}
        self._tasks = Counter(digest for digest, _ in uses)
        self._inputs = inputs
        self._shapes = {row: {one.grid.shape for one in guesses if not one.fallback} for row, guesses in found.items()}

    def include(self, grid: Grid, row: Row) -> bool:
        """Whether the grid is all black, a copy of the test input, or a stock answer."""
        digest = grid_digest(grid)
        # Tiny right answers recur too, but then the run expects that size.
        is_stock = self._tasks[digest] >= STOCK_TASKS and grid.shape not in self._shapes.get(row, ())
        return not grid.any() or digest == self._inputs.get(row) or is_stock
