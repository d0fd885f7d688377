"""More to learn from than the tasks as they stand: fewer pairs, tasks with no rule, and answers with a fault."""

from collections.abc import Iterator, Sequence

import numpy as np

from kernel.dsl.arena import Arena
from kernel.grid import Grid
from kernel.learning.records import Contest, Lesson
from kernel.solver.likeness import unlikeness
from kernel.task import Pair, Task

TWO_PAIRS_EVERY, ONE_PAIR_EVERY, RULELESS_EVERY = 4, 12, 12
"""One task in so many is also posed in that form."""
FAULTS = 4
"""Wrong copies of each answer."""


def variants(lessons: Sequence[Lesson]) -> Iterator[Lesson]:
    dice = np.random.default_rng(0)
    for pairs, every in ((2, TWO_PAIRS_EVERY), (1, ONE_PAIR_EVERY)):
        for task, answers in lessons[pairs::every]:
            if len(task.train) > pairs:
                yield Lesson(Task(task.id, task.train[-pairs:], task.tests), answers)
    for number in range(len(lessons) // RULELESS_EVERY):
        yield _ruleless(dice, number)


def _ruleless(dice: np.random.Generator, number: int) -> Lesson:
    """Outputs that are one random colour, or that rename colours which only the test has."""
    side, crowded, names = dice.integers(4, 10), dice.uniform(0.1, 0.8), dice.permutation(10).astype(np.uint8)
    plain = (1, int(side), 2, 1, 0)[number % 5]

    def pair(colours: int) -> Pair:
        source = (dice.integers(1, colours, (side, side)) * (dice.random((side, side)) < crowded)).astype(np.uint8)
        return Pair(source, np.full((plain, plain), dice.integers(1, 10), np.uint8) if plain else names[source])

    train, test = tuple(pair(10 if plain else 4) for _ in range(dice.integers(1, 5))), pair(10)
    return Lesson(Task("", train, (test.input,)), [test.output])


def _faulty(dice: np.random.Generator, source: Grid, truth: Grid) -> Grid:
    """`truth` with a patch near its figure moved, recoloured, erased or left as the input had it."""
    ground = np.bincount(truth.ravel()).argmax()
    spots = np.argwhere(truth != ground) if (truth != ground).any() else np.argwhere(truth == ground)
    (y, x), (up, down, left, right) = spots[dice.integers(len(spots))], dice.integers(0, 3, 4)
    patch, wrong = np.s_[max(y - up, 0) : y + down + 1, max(x - left, 0) : x + right + 1], truth.copy()
    choices = (
        np.roll(truth, dice.choice((-1, 1)), dice.integers(2)),
        np.where(truth == truth[y, x], dice.choice(np.unique(truth)) if dice.integers(2) else dice.integers(10), truth),
        np.full_like(truth, dice.choice(np.unique(truth))),
        source if source.shape == truth.shape else np.full_like(truth, ground),
    )
    wrong[patch] = choices[dice.integers(len(choices))][patch]
    return wrong


def faulty_answers(lessons: Sequence[Lesson]) -> Iterator[Contest]:
    """The unlikeness of each true answer and of some wrong copies."""
    dice, arena = np.random.default_rng(0), Arena()
    for task, answers in lessons:
        source, truth = task.tests[0], answers[0]
        wrong = [grid for grid in (_faulty(dice, source, truth) for _ in range(FAULTS)) if (grid != truth).any()]
        yield Contest(unlikeness(arena, task.train, source, [truth, *wrong]), 0, task.id)
