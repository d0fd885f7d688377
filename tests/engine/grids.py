"""Tiny grids written as strings: rows split by spaces, a dot for black."""

import numpy as np

from kernel.dsl.program import parse
from kernel.task import Pair, Task


def grid(text):
    return np.array([[0 if cell == "." else int(cell) for cell in row] for row in text.split()], np.uint8)


def shown(cells):
    return " ".join("".join(".123456789"[cell] for cell in row) for row in cells)


def run(program, text):
    return shown(parse(program)(grid(text)))


def task(pairs, *tests):
    return Task("example", tuple(Pair(grid(x), grid(y)) for x, y in pairs), tuple(map(grid, tests)))
