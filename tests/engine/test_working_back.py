"""The reductions that work back from the output, on made-up tasks."""

import numpy as np
import pytest
from grids import grid

from kernel.dsl.program import parse
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import Pair, Task

EVALUATIONS = 150_000
SHAPES = ("11", "11 1.", "111 .1.", "11 11 1.", "111 11. 11.")
OTHERS = ("views", "rounds", "sweeps", "regions", "evolution", "enumeration", "objects")
"""These are switched off so that a small budget is enough, whatever the weights of the agenda."""


def pieces(random, ground):
    """Three or four pieces that differ in colour and area, apart from each other."""
    cells = np.full((random.integers(15, 18), random.integers(15, 18)), ground, np.uint8)
    count, inks = random.integers(3, 5), random.permutation([ink for ink in range(1, 10) if ink != ground])
    for slot, shape, ink in zip(random.permutation(9)[:count], random.permutation(len(SHAPES)), inks, strict=False):
        y, x = 5 * np.array(divmod(slot, 3)) + random.integers(0, 2, 2)
        rows, columns = np.nonzero(np.rot90(grid(SHAPES[shape]), random.integers(4)))
        cells[y + rows, x + columns] = ink
    return cells


def made(text, ground):
    random, program = np.random.default_rng(3), parse(f"figure = strip(input, colour_of(input, main)); {text}")
    *pairs, test = (Pair(cells, program(cells)) for cells in (pieces(random, ground) for _ in range(6)))
    return Task("made", tuple(pairs), (test.input,)), test.output


def solves(task, truth, *without):
    [guesses] = solve_task(task, Settings(evaluations=EVALUATIONS, without=(*OTHERS, *without))).guesses
    assert all(np.array_equal(parse(guess.program)(task.tests[0]), guess.grid) for guess in guesses)
    return any(guess.loss == 0 and np.array_equal(guess.grid, truth) for guess in guesses)


PIECES = "objects(figure, sides)"
LARGEST = f"pick({PIECES}, area, most)"
BY_AREA = f"sort({PIECES}, area, descending)"
BY_COLUMNS = f"order({PIECES}, by_columns)"
BY_MARGIN = f"sort_by({PIECES}, map({PIECES}, margin(it, input)))"
CELL = "plain((1, 1), colour_of(it, main))"
LENGTH = f"measure({LARGEST}, area)"
TASKS = {
    "an enlarged piece in the middle": f"adapt(scale({LARGEST}, 2), (11, 12), centred)",
    "a list in a corner": f"part(line_up(map({BY_AREA}, {CELL}), right), down_right, (6, 7)) | fill(grey)",
    "a rectangle from numbers": f"overlay(input, centred(plain(by(count({PIECES}), {LENGTH}), grey), input))",
    "standing bars": f"turn(bars({BY_COLUMNS}, area), anticlockwise) | fill(azure)",
    "rings": f"n = times(count({PIECES}), 2); cycle(depth(plain(by(n, n), black), around), advance({BY_COLUMNS}, -1))",
    "members as a goal": f"line_up(map({BY_AREA}, mirror(right)), down)",
    "outlines that fall": "gravity(overlay(figure, recolour(outline(figure, straight), grey)), left)",
    "a list by distance from the border": f"line_up(map({BY_MARGIN}, {CELL}), right)",
    "three copies": f"line_up(duplicate(divide(line_up({BY_AREA}, down), 1, 1), 3), right)",
}
GROUNDS = {"a list in a corner": 5, "standing bars": 8}


@pytest.mark.parametrize("name", TASKS)
def test_a_task_is_solved(name):
    assert solves(*made(TASKS[name], GROUNDS.get(name, 0)))


@pytest.mark.parametrize(
    ("reduction", "name"),
    [
        ("placing", "a rectangle from numbers"),
        ("sequences", "members as a goal"),
        ("last_fall", "outlines that fall"),
        ("last_steps", "three copies"),
    ],
)
def test_a_task_is_missed_without_its_reduction(reduction, name):
    assert not solves(*made(TASKS[name], GROUNDS.get(name, 0)), reduction)
