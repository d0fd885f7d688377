"""Tasks that ask the same in other colours and along the other axis, to show what a score owes to either."""

from dataclasses import replace

import numpy as np

from kernel.files.tasks import TaskSet
from kernel.grid import COLOURS, Grid
from kernel.task import Pair, Task


def disguised(tasks: TaskSet, seed: int) -> TaskSet:
    """Each task transposed, with its colours other than black shuffled by the seed and its content."""
    result = replace(tasks, tasks={}, answers={})
    for id, task in tasks.tasks.items():
        shuffled = np.random.default_rng([seed, int(task.fingerprint, 16)]).permutation(np.arange(1, len(COLOURS)))
        palette = np.array([0, *shuffled], dtype=np.uint8)
        train = tuple(Pair(*_disguise(pair, palette)) for pair in task.train)
        result.tasks[id] = Task(id, train, _disguise(task.tests, palette))
        if id in tasks.answers:
            result.answers[id] = _disguise(tasks.answers[id], palette)
    return result


def _disguise(grids: tuple[Grid, ...], palette: Grid) -> tuple[Grid, ...]:
    return tuple(np.ascontiguousarray(palette[grid].T) for grid in grids)
