"""The primitives whose loops are shaped for speed, against plain definitions, on seeded random grids."""

import numpy as np
import pytest

from kernel.dsl.program import parse

SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0)]
AROUND = [*SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1)]


def beside(cells, steps):
    """The neighbours at each step, with black outside."""
    padded, (height, width) = np.pad(cells, 1), cells.shape
    return np.array([padded[1 + y : 1 + y + height, 1 + x : 1 + x + width] for y, x in steps])


def majority(cells):
    votes = np.array([2 * (beside(cells, AROUND) == colour).sum(axis=0) + (cells == colour) for colour in range(1, 10)])
    return (votes.argmax(axis=0) + 1) * votes.any(axis=0)


def interior(cells, steps):
    return cells * (beside(cells, steps) == cells).all(axis=0)


def distance(cells, order):
    gaps = np.argwhere(np.ones_like(cells))[:, None] - np.argwhere(cells)
    return np.linalg.norm(gaps, order, axis=2).min(axis=1).reshape(cells.shape)


def crop(cells):
    (top, left), (bottom, right) = np.argwhere(cells).min(axis=0), np.argwhere(cells).max(axis=0)
    return cells[top : bottom + 1, left : right + 1]


DEFINITIONS = {
    "majority": majority,
    "crop": crop,
    "interior(around)": lambda cells: interior(cells, AROUND),
    "interior(horizontal)": lambda cells: interior(cells, SIDES[:2]),
    "distance(straight) | modulo(10)": lambda cells: distance(cells, 1) % 10,
    "distance(around) | modulo(10)": lambda cells: distance(cells, np.inf) % 10,
    "depth(around) | modulo(10)": lambda cells: distance(np.pad(cells, 1) == 0, np.inf)[1:-1, 1:-1] % 10,
}


@pytest.mark.parametrize("text", DEFINITIONS)
def test_agrees_with_its_definition(text):
    program, dice = parse(f"strip(black) | {text}"), np.random.default_rng(0)
    for _ in range(40):
        cells = dice.choice(10, dice.integers(1, 21, 2), p=dice.dirichlet([0.6, *[0.15] * 9])).astype(np.uint8)
        cells.flat[dice.integers(cells.size)] = 9
        assert np.array_equal(program(cells), DEFINITIONS[text](cells))
