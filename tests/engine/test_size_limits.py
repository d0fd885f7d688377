"""Tasks with every size at its limit."""

import numpy as np

from kernel.grid import MAX_SIDE
from kernel.solver.sample import MAX_CELLS, sample
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import MAX_PAIRS, MAX_TESTS, Pair, Task


def mirrored():
    grids = np.random.default_rng(0).integers(0, 10, (MAX_PAIRS + MAX_TESTS, MAX_SIDE, MAX_SIDE), np.uint8)
    return Task("large", tuple(Pair(x, x[:, ::-1].copy()) for x in grids[:MAX_PAIRS]), tuple(grids[MAX_PAIRS:]))


def test_the_search_looks_at_a_bounded_number_of_cells():
    seen = sample(mirrored())
    assert (len(seen.train) + len(seen.tests)) * MAX_SIDE**2 <= MAX_CELLS


def test_every_test_input_still_gets_its_answer():
    task = mirrored()
    solution = solve_task(task, Settings(evaluations=20_000))
    assert solution.stopped == "solved"
    for test, guesses in zip(task.tests, solution.guesses, strict=True):
        assert np.array_equal(guesses[0].grid, test[:, ::-1])
