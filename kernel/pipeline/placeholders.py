"""Guesses that say nothing: what another solver writes for a task that it had no time for."""

from collections import Counter
from collections.abc import Mapping

from kernel.files.submission import Submission
from kernel.grid import Grid
from kernel.pipeline.journal import grid_digest
from kernel.pipeline.stored import Result

STOCK_TASKS = 3
"""A grid that is given for this many tasks is a stock answer. Two may be one task under two ids."""


class Placeholders:
    def __init__(self, theirs: Submission, run: Mapping[str, Result]) -> None:
        uses = {(grid_digest(grid), id) for (id, _), grids in theirs.items() for grid in grids}
        self._tasks = Counter(digest for digest, _ in uses)
        self._inputs = {(id, index): digest for id in run for index, digest in enumerate(run[id].inputs)}
        self._shapes = {
            (id, index): {guess.grid.shape for guess in guesses if not guess.fallback}
            for id in run
            for index, guesses in enumerate(run[id].outcome.guesses)
        }

    def include(self, grid: Grid, row: tuple[str, int]) -> bool:
        """Whether the grid is all black, a copy of the test input, or a stock answer."""
        digest = grid_digest(grid)
        # Tiny right answers recur too, but then the run expects that size.
        is_stock = self._tasks[digest] >= STOCK_TASKS and grid.shape not in self._shapes.get(row, ())
        return not grid.any() or digest == self._inputs.get(row) or is_stock
