"""Made-up tasks with keys, marks, windows and walkers. Each maker gives one pair."""

import numpy as np
from grids import grid

from kernel.task import Pair, Task

GLYPHS = ("111 .1. .1.", "1.1 111 1.1", "11. 11. ..1", "111 1.1 111", "1.. 111 ..1", ".1. 111 .1.")
INKS = (1, 2, 3, 4, 6, 7, 8, 9)


def glyph(index, ink):
    return (grid(GLYPHS[index]) > 0).astype(np.uint8) * np.uint8(ink)


def put(cells, piece, y, x):
    view = cells[y : y + piece.shape[0], x : x + piece.shape[1]]
    view[piece > 0] = piece[piece > 0]


def slots(dice, count, top, left, rows=2, columns=3):
    """Corners of 3 by 3 boxes that are apart."""
    chosen = dice.permutation(rows * columns)[:count]
    return [
        (top + 5 * (at // columns) + dice.integers(2), left + 5 * (at % columns) + dice.integers(2)) for at in chosen
    ]


def labelled_shapes(dice):
    """Above a line, a dot gives each shape its colour. The output is the part below."""
    shapes, inks = dice.permutation(len(GLYPHS))[:3], dice.permutation(INKS[1:])[:3]
    before = np.zeros((17, 21), np.uint8)
    before[5] = 1
    for at in range(3):
        put(before, glyph(shapes[at], 5), 0, 8 * at)
        before[1, 8 * at + 4] = inks[at]
    after = before.copy()
    for y, x in slots(dice, 5, 7, 0, columns=4):
        at = dice.integers(3)
        put(before, glyph(shapes[at], 5), y, x)
        put(after, glyph(shapes[at], inks[at]), y, x)
    return before, after[6:]


def pictured_dots(dice):
    """Beside a line stand pictures with their dots. The output is the other side, with a picture for each dot."""
    shapes, (names, inks) = dice.permutation(len(GLYPHS))[:3], dice.permutation(INKS)[:6].reshape(2, 3)
    before, after = np.zeros((15, 24), np.uint8), np.zeros((15, 16), np.uint8)
    before[:, 7] = 5
    for at in range(3):
        put(before, glyph(shapes[at], inks[at]), 5 * at, 2)
        before[5 * at + 1, 0] = names[at]
    for y, x in slots(dice, 5, 0, 0, rows=3):
        at = dice.integers(3)
        before[y + 1, x + 9] = names[at]
        put(after, glyph(shapes[at], inks[at]), y, x)
    return before, after


def ordered_colours(dice):
    """The bars take the colours of a strip, the tallest first."""
    count = dice.integers(3, 6)
    inks, before = dice.permutation(INKS)[:count], np.zeros((12, 14), np.uint8)
    before[0, :count] = inks
    after, heights = before.copy(), np.sort(dice.permutation(8)[:count] + 2)[::-1]
    for ink, height, x in zip(inks, heights, dice.permutation(6), strict=False):
        before[-height:, 2 * x + 1], after[-height:, 2 * x + 1] = 5, ink
    return before, after


def marked_board(dice):
    """Tiles go onto a board, where it has their marks."""
    board, ink, mark = dice.permutation(INKS)[:3]
    before, left = np.zeros((20, 20), np.uint8), dice.integers(1, 4)
    before[1:11, left : left + 15] = board
    after = before[1:11, left : left + 15].copy()
    for at, (shape, (y, x)) in enumerate(zip(dice.permutation(6), slots(dice, 3, 0, 0), strict=False)):
        tile = np.where(glyph(shape, 1), mark, ink if at else 5).astype(np.uint8)
        put(before, glyph(shape, mark), y + 1, x + left)
        put(before, tile, 14, 6 * at + dice.integers(2))
        put(after, tile, y, x)
    return before, after


def rolled_window(dice):
    """The picture is rolled by the number of dots beside it."""
    before, count = np.zeros((12, 12), np.uint8), dice.integers(1, 4)
    picture = dice.choice([1, 2, 3, 4], (dice.integers(4, 7), dice.integers(5, 8))).astype(np.uint8)
    put(before, picture, dice.integers(1, 4), dice.integers(1, 4))
    before[11, : 2 * count : 2] = 5
    return before, np.roll(picture, count, 1)


def turning_lines(dice):
    """A line leaves the top. It turns left at red and right at green."""
    while True:
        before = dice.choice([0, 2, 3], (13, 13), p=[0.86, 0.07, 0.07]).astype(np.uint8)
        (y, x), (dy, dx), turns = (0, dice.integers(2, 11)), (1, 0), 0
        before[0], before[y, x] = 0, 8
        after = before.copy()
        while 0 <= y + dy < 13 and 0 <= x + dx < 13 and turns < 6:
            if met := before[y + dy, x + dx]:
                (dy, dx), turns = (-dx, dy) if met == 2 else (dx, -dy), turns + 1
                turns += 6 * (not (0 <= y + dy < 13 and 0 <= x + dx < 13) or before[y + dy, x + dx] > 0)
            else:
                y, x = y + dy, x + dx
                after[y, x] = 8
        if 3 <= turns < 6:
            return before, after


def flowing_water(dice):
    """Water falls from each source, and round both ends of the ledges."""
    before = np.zeros((14, 16), np.uint8)
    for y in (3, 7, 11):
        for x in dice.permutation(3)[:2] * 5 + dice.integers(1, 3):
            before[y, x : x + dice.integers(2, 4)] = 5
    before[0, dice.choice(np.flatnonzero(before[3]))] = 1
    after, due = before.copy(), [(0, int(before[0].argmax()))]
    while due:
        y, x = due.pop()
        for i, j in [] if y == 13 else [(y, x - 1), (y, x + 1)] if before[y + 1, x] else [(y + 1, x)]:
            if 0 <= j < 16 and not after[i, j]:
                after[i, j] = 1
                due.append((i, j))
    return before, after


def made(maker, seed=0, pairs=3):
    dice = np.random.default_rng(seed)
    *train, test = (Pair(*(np.ascontiguousarray(one) for one in maker(dice))) for _ in range(pairs + 1))
    return Task(maker.__name__, tuple(train), (test.input,)), test.output
