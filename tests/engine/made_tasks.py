"""Made-up tasks, each for one part of the full method. Their outputs come from plain numpy."""

import numpy as np
from grids import grid

from kernel.task import Pair, Task


def speckled(dice, colours=(0, 0, 0, 1, 2), side=None):
    return dice.choice(colours, (side or dice.integers(6, 10), side or dice.integers(6, 10))).astype(np.uint8)


def scattered(dice, shapes):
    """The shapes along a diagonal band, well apart, and where each one is."""
    cells, places = np.zeros((22, 22), np.uint8), []
    for row, column, shape in zip(range(len(shapes)), dice.permutation(len(shapes)), shapes, strict=True):
        y, x = 5 * row + dice.integers(1, 3), 5 * column + dice.integers(1, 3)
        cells[y : y + shape.shape[0], x : x + shape.shape[1]] = shape
        places.append((y, x))
    return cells, places


def cell_rule(dice):
    x = speckled(dice)
    below_red = np.pad(x, ((1, 0), (0, 0)))[:-1] == 2
    return x, np.where(below_red & (x == 1), 4, x)


def table(dice):
    x = speckled(dice, range(10))
    return x, np.array([3, 7, 1, 9, 0, 2, 8, 4, 6, 5])[x]


def panel_logic(dice):
    left, right = speckled(dice, (0, 1), 5), speckled(dice, (0, 2), 5)
    return np.hstack([left, np.full((5, 1), 5), right]), 3 * ((left > 0) != (right > 0))


def arrangement(dice):
    x = speckled(dice, range(1, 10), 3)
    return x, np.block([[x, x.T, x[::-1]], [np.rot90(x), x, x]])


def selection(dice):
    shapes = [speckled(dice, (1, 3, 4), 3) for _ in range(4)]
    chosen = shapes[dice.integers(4)]
    chosen[dice.integers(3), dice.integers(3)] = 2
    return scattered(dice, shapes)[0], chosen


def exemplar(dice):
    shape = speckled(dice, (1, 3, 4), 3)
    x, places = scattered(dice, [shape, *[grid("... .5. ...")] * 3])
    y = x.copy()
    for top, left in places[1:]:
        y[top : top + 3, left : left + 3] = shape
    return x, y


def sliding(dice):
    x, places = scattered(dice, [grid("22 2."), grid("11 .1"), grid("222"), grid("1 1")])
    y = np.where(x == 2, 0, x)
    for (top, _), shape in zip(places[::2], (grid("22 2."), grid("222")), strict=True):
        y[top : top + len(shape), 22 - shape.shape[1] :] = shape
    return x, y


def colour_roles(dice):
    x, y = cell_rule(dice)
    names = np.array([0, *dice.permutation([1, 2, 3, 5, 6, 7, 8, 9])[:2], 0, 4])
    x[0], y[0], y[1] = 1, 1, x[1]
    return names[x], names[y]


def growing(dice):
    """Below the first row, a cell is blue if just one of its two upper corners is."""
    x = np.zeros((dice.integers(9, 13), dice.integers(12, 16)), np.uint8)
    x[0] = dice.choice((0, 0, 0, 1), x.shape[1])
    y = x.copy()
    for row in range(1, len(y)):
        above = np.pad(y[row - 1], 1)
        y[row] = above[:-2] ^ above[2:]
    return x, y


def trimmed_rays(dice):
    """Each corner shape shoots a ray away from its mass, which shows only on odd rows."""
    x, y = np.zeros((2, 20, 20), np.uint8)
    for turns in range(4):
        top, left = dice.integers(5, 8), dice.integers(1, 3)
        np.rot90(x, turns)[top : top + 2, left : left + 2] = grid("33 3.")
        for step in range(2, 20 - top):
            np.rot90(y, turns)[top + step, left + step] = 4
    y[::2] = 0
    return x, np.where(x > 0, x, y)


def framed(dice):
    """The inside of a frame, crossed by the rows and columns of the dots outside it."""
    x = np.zeros((20, 20), np.uint8)
    (top, left), (height, width) = dice.integers(4, 7, 2), dice.integers(7, 11, 2)
    x[top : top + height, left : left + width] = 5
    x[top + 1 : top + height - 1, left + 1 : left + width - 1] = 0
    row, column = top + dice.integers(1, height - 1), left + dice.integers(1, width - 1)
    x[row, dice.integers(3)] = x[dice.integers(3), column] = 2
    y = x.copy()
    y[row] = y[:, column] = 2
    return x, y[top : top + height, left : left + width]


def pointing(dice):
    """A fixed pattern lies ahead of each arrow, whichever way that points."""
    before, after = grid("..... ..... ..1.. .111. ....."), grid("4.3.4 2...2 ..1.. .111. .....")
    x, y = np.zeros((2, 24, 24), np.uint8)
    for row, column in enumerate(dice.permutation(4)):
        turns, box = dice.integers(4), np.s_[6 * row : 6 * row + 5, 6 * column : 6 * column + 5]
        x[box], y[box] = (np.rot90(side, turns) for side in (before, after))
    return x, y


def through_noise(dice):
    """Red shapes slide down to the blue floor, through grey specks."""
    x = speckled(dice, (0, 0, 0, 5), 16)
    floor = dice.integers(11, 15)
    x[floor] = 1
    y = x.copy()
    for left in (1, 6, 11):
        top, (height, width) = dice.integers(4), dice.integers(2, 4, 2)
        x[top : top + height, left : left + width] = 2
        y[top : top + height, left : left + width] = y[floor - height : floor, left : left + width] = 2
    return x, y


def enlarged(dice):
    """The figure falls to the floor of its box, and is drawn at 12 by 12."""
    side = dice.choice((3, 4, 6))
    figure = speckled(dice, (0, 1, 2, 3), side)
    figure[0, 0], figure[-1, -1] = 1, 2
    fallen = np.take_along_axis(figure, np.argsort(figure > 0, axis=0, kind="stable"), axis=0)
    return np.pad(figure, dice.integers(1, 4, (2, 2))), np.kron(fallen, np.ones((12 // side, 12 // side)))


def made(maker, pairs=4):
    dice = np.random.default_rng(5)
    *train, test = (Pair(*(np.asarray(side, np.uint8) for side in maker(dice))) for _ in range(pairs + 1))
    return Task("made", tuple(train), (test.input,)), test.output
