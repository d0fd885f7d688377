"""The solver's guesses against the answers of real tasks, on a count of evaluations, which repeats exactly."""

import numpy as np

from kernel.files.sources import Selection, load_tasks
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings

FIRST_GUESS, THREE_GUESSES = 73, 75


def test_the_score_on_every_fifth_training_task_has_not_fallen():
    found, ranks = load_tasks("arc1-train", Selection(every=5)), []
    for task in found.tasks.values():
        solution = solve_task(task, Settings(evaluations=100_000))
        for guesses, answer in zip(solution.guesses, found.answers[task.id], strict=True):
            ranks += [rank for rank, guess in enumerate(guesses) if np.array_equal(guess.grid, answer)]
    assert ranks.count(0) >= FIRST_GUESS
    assert len(ranks) >= THREE_GUESSES
