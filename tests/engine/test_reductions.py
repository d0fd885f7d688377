"""Each of these reductions has a made-up task that is missed without it."""

import keyed_tasks as keyed
import made_tasks
import numpy as np
import pytest

from kernel.dsl.program import parse
from kernel.solver.search import TaskSearch
from kernel.solver.settings import PARTS, Settings


def scatter(dice, inks=(1, 2, 3, 4), ground=0, share=0.1, side=None):
    size = side or dice.integers(9, 13, 2)
    return np.where(dice.random(size) < share, dice.choice(inks, size), ground).astype(np.uint8)


def following(text, source):
    def maker(dice):
        before = source(dice)
        return before, parse(text)(before)

    return maker


def with_specks(dice):
    cells = scatter(dice, dice.permutation(keyed.INKS)[:2], share=0.08)
    return np.where(dice.random(cells.shape) < 0.15, 5, cells).astype(np.uint8)


def beads(dice):
    """A grey road winds away from a green start. The output lists its beads, in order."""
    road = [(y, x) for y in range(0, 9, 2) for x in (range(9) if y % 4 else range(8, -1, -1))]
    before, inks = np.zeros((9, 9), np.uint8), dice.permutation([1, 2, 4, 6, 7, 8, 9])[: dice.integers(4, 7)]
    before[::2] = before[1::4, 0] = before[3::4, 8] = 5
    before[road[0]] = 3
    for at, ink in zip(np.sort(dice.permutation(len(road) - 1)[: len(inks)]), inks, strict=True):
        before[road[1 + at]] = ink
    return np.rot90(before, dice.integers(4)), inks[None].astype(np.uint8)


def on_own_grounds(dice):
    """Four panels, each with a ground and a few dots."""
    cells = np.zeros((13, 13), np.uint8)
    for y in (0, 7):
        for x in (0, 7):
            ground, ink = dice.permutation(keyed.INKS)[:2]
            cells[y : y + 6, x : x + 6] = scatter(dice, (ink,), ground, 0.12, (6, 6))
    return cells


def uneven_blocks(dice):
    """On a board whose rows and columns differ in width, each block casts a shadow."""
    board = np.eye(6, dtype=np.uint8)[dice.permutation(6)]
    shaded = parse("paint({keep(black) & shift(keep(blue), down_right): red})")(board)
    heights, widths = dice.integers(1, 5, (2, 6))
    return tuple(cells.repeat(heights, 0).repeat(widths, 1) for cells in (board, shaded))


def patch_in_noise(dice):
    before = dice.integers(1, 10, (16, 16)).astype(np.uint8)
    (y, x), (height, width), (ground, ink) = (
        dice.integers(1, 5, 2),
        dice.integers(8, 11, 2),
        dice.permutation(9)[:2] + 1,
    )
    patch, row = np.full((height, width), ground, np.uint8), dice.integers(3, height - 3)
    patch[row, 4] = ink
    before[y : y + height, x : x + width] = patch
    patch[row] = ink
    return before, patch


def sheared(dice):
    """On black, each row of a crowded grid goes right by its number."""
    x = dice.integers(1, 6, dice.integers(3, 8, 2), np.uint8)
    y = np.zeros((len(x), sum(x.shape) - 1), np.uint8)
    for row, cells in enumerate(x):
        y[row, row : row + len(cells)] = cells
    return x, y


ENLARGED = "b = scale(2); paint(b, {keep(b, black) & shift(strip(b, black), down): grey})"
THROUGH_NOISE = (
    "f = strip(strip(black), grey); paint({keep(black) & exactly(neighbours(f, diagonal), 1): seen(f, up_left)})"
)
FALLEN = "let(ground, colour_of(it, main), fill(gravity(strip(it, ground), left), ground))"
TWICE = "g = gravity(strip(black), left); paint(g, {~g & between(g, vertical): grey})"
EARLY = (
    "other figures",
    "figure",
    "keyed objects",
    "walkers",
    "matched layers",
    "matches 0",
)
"""These steps go first, so that a small budget is enough, whatever the weights of the agenda."""
TASKS = {
    "ordered colours": (keyed.ordered_colours, "keys"),
    "pictured dots": (keyed.pictured_dots, "keys", "canvases", "windows"),
    "labelled shapes": (keyed.labelled_shapes, "keys", "canvases", "windows"),
    "marked board": (keyed.marked_board, "registering", "canvases", "windows"),
    "patch in noise": (patch_in_noise, "windows", "canvases"),
    "turning lines": (keyed.turning_lines, "walkers", "objects"),
    "flowing water": (keyed.flowing_water, "walkers", "objects"),
    "painted enlargement": (following(ENLARGED, scatter), "canvases"),
    "own grounds": (following(f"place(input, map(panels(black), {FALLEN}))", on_own_grounds), "regions", "views"),
    "uneven blocks": (uneven_blocks, "views"),
    "sheared": (sheared, "blanks", "matches", "objects"),
    "through noise": (following(THROUGH_NOISE, with_specks), "figures", "views"),
    "framed": (made_tasks.framed, "context", "canvases"),
    "growing": (made_tasks.growing, "sweeps"),
    "beads": (beads, "sequences"),
    "two rounds": (following(TWICE, scatter), "rounds"),
}


def guesses(task, parts):
    search = TaskSearch(task, Settings(evaluations=150_000, without=tuple(set(PARTS) - set(parts))))
    search.agenda.nudges |= dict.fromkeys(EARLY, 5.0)
    found = search.run().guesses[0]
    assert all(np.array_equal(parse(guess.program)(task.tests[0]), guess.grid) for guess in found)
    return found


def is_solved(task, answer, parts):
    return any(guess.loss == 0 and np.array_equal(guess.grid, answer) for guess in guesses(task, parts))


@pytest.mark.parametrize("name", TASKS)
def test_only_the_reduction_solves(name):
    maker, *parts = TASKS[name]
    task, answer = keyed.made(maker, pairs=4)
    assert is_solved(task, answer, parts)
    assert not is_solved(task, answer, parts[1:])


def test_a_window_is_rearranged_by_the_plain_program():
    task, answer = keyed.made(keyed.rolled_window, pairs=4)
    found = guesses(task, ["windows", "canvases", "constants"])
    assert any("roll" in guess.program and np.array_equal(guess.grid, answer) for guess in found)
