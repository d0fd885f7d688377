"""The examples that a search looks at. Every program that it finds is then run on all of them."""

from collections.abc import Sequence

from kernel.task import Task

MAX_CELLS = 13_000
"""More than the inputs of any public task have. The time of one step, and its memory, grow with this."""
LEAST_PAIRS = 2


def _smallest(sizes: Sequence[int], room: int, least: int) -> list[int]:
    """The indexes, in order, of as many of the smallest as fit."""
    kept: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        room -= sizes[index]
        if room >= 0 or len(kept) < least:
            kept.append(index)
    return sorted(kept)


def sample(task: Task) -> Task:
    """`task`, or its smallest examples if it is very large."""
    pairs, tests = [max(x.size, y.size) for x, y in task.train], [test.size for test in task.tests]
    if sum(pairs) + sum(tests) <= MAX_CELLS:
        return task
    return Task(
        task.id,
        tuple(task.train[at] for at in _smallest(pairs, MAX_CELLS * 3 // 4, LEAST_PAIRS)),
        tuple(task.tests[at] for at in _smallest(tests, MAX_CELLS // 4, 1)),
    )
