"""Arguments that are read from the outputs, on made-up tasks that the plain rules miss."""

import numpy as np
import pytest
from made_tasks import made

from kernel.solver.search import solve_task
from kernel.solver.settings import PARTS, Settings


def shape(dice, colour=None):
    """Connected, and with a full top row and left column."""
    height, width = dice.integers(2, 4, 2)
    cells = np.tril(np.ones((height, width), int))[::-1]
    cells[0] = 1
    return cells * (colour or dice.integers(1, 5))


def put(canvas, cells, y, x):
    window = canvas[y : y + cells.shape[0], x : x + cells.shape[1]]
    window[cells > 0] = cells[cells > 0]


def turned_and_lowered(dice):
    """Each shape is mirrored, and goes down by its area and right by one."""
    x, y = np.zeros((2, 18, 20), int)
    for left in (1, 7, 13):
        cells, top = shape(dice), dice.integers(1, 6)
        put(x, cells, top, left)
        put(y, cells[:, ::-1], top + np.count_nonzero(cells), left + 1)
    return x, y


def under_the_largest(dice):
    """Each dot goes to the second row under the block, and as far to the left as the block is high."""
    x, y = np.zeros((2, 16, 18), int)
    top, height = dice.integers(1, 5), dice.integers(2, 6)
    x[top : top + height, :3] = y[top : top + height, :3] = 5
    for column in (8, 11, 14, 17):
        x[dice.integers(16), column] = y[top + height + 1, column - height] = dice.integers(1, 5)
    return x, y


def rolled(dice):
    """The grid rolls up by the number of grey cells, and right by one."""
    x = dice.choice((0, 1, 2, 3), (dice.integers(9, 12), 8))
    count = dice.integers(2, 8)
    x.ravel()[dice.choice(x.size, count, replace=False)] = 5
    return x, np.roll(x, (-count, 1), (0, 1))


def scaled_by_count(dice):
    """The red shape grows by the number of grey dots, in the bottom right corner."""
    x, y = np.zeros((2, 15, 15), int)
    cells, count = shape(dice, 2), dice.integers(2, 5)
    put(x, cells, *dice.integers(3, 9, 2))
    x[0, : 2 * count : 2] = 5
    large = np.kron(cells, np.ones((count, count), int))
    put(y, large, 15 - large.shape[0], 15 - large.shape[1])
    return x, y


def gathered(dice):
    """On a smaller grid, each shape keeps its column and goes to the row of its height."""
    x, y = np.zeros((14, 16), int), np.zeros((7, 16), int)
    for left in np.array([0, 6, 12]) + dice.integers(2, size=3):
        cells = shape(dice)
        put(x, cells, dice.integers(11), left)
        put(y, cells, len(cells), left)
    return x, y


def is_solved(maker, parts):
    task, answer = made(maker)
    settings = Settings(evaluations=400_000, without=tuple(set(PARTS) - {"objects", *parts}))
    return any(np.array_equal(guess.grid, answer) for guess in solve_task(task, settings).guesses[0])


@pytest.mark.parametrize(
    ("maker", "parts"),
    [
        (turned_and_lowered, ["matches"]),
        (under_the_largest, ["matches"]),
        (rolled, ["constants"]),
        (scaled_by_count, ["constants"]),
        (gathered, ["blanks", "matches"]),
    ],
)
def test_only_the_reduction_solves(maker, parts):
    assert is_solved(maker, parts)
    assert not is_solved(maker, parts[1:])
