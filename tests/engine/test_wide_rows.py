"""The loops that go eight cells at a time, against numpy, on each side of every width where they change."""

import numpy as np
import pytest

from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.piece import CLEAR, NEIGHBOURS
from kernel.dsl.scope import Scope
from kernel.dsl.types import DIRECTIONS, IMAGE
from kernel.fit.problem import numbers

WIDTHS = (1, 7, 8, 9, 10, 15, 16, 17, 30, 63, 64)
HEIGHT = 5


@pytest.fixture(params=WIDTHS)
def cells(request):
    """Sparse, with numbers that differ from transparent in one bit."""
    dice = np.random.default_rng(request.param)
    found = dice.choice([0, 3, 127, 254, CLEAR], (HEIGHT, request.param), p=[0.04, 0.04, 0.04, 0.04, 0.84])
    found[2, dice.integers(request.param)] = 3
    return found.astype(np.uint8)


def value(text, cells):
    scope = Scope.of(Arena(8 << 20), [cells])
    return scope.arena, scope.value(parse_term(text, {"input": IMAGE})[0])


def piece(text, cells):
    arena, found = value(text, cells)
    return arena.pieces(found, 0)[0]


def moved(cells, y, x):
    return np.roll(np.pad(cells, 80, constant_values=CLEAR), (y, x), (0, 1))[80:-80, 80:-80]


@pytest.mark.parametrize("by", [(0, 0), (1, 0), (-2, 0), (0, 1), (1, -1), (-1, 8), (0, -9), (9, 0), (0, 70)])
def test_drawing_is_clipped_and_keeps_what_shows_through(cells, by):
    top, under = moved(cells, *by), cells[::-1, ::-1]
    drawn = piece(f"overlay(turn(input, half_turn), move(input, {by}))", cells)
    assert np.array_equal(drawn.cells, np.where(top == CLEAR, under, top))


def test_cropping_finds_the_box_of_the_solid_cells(cells):
    solid = np.argwhere(cells != CLEAR)
    (top, left), (bottom, right), cropped = solid.min(axis=0), solid.max(axis=0), piece("crop(input)", cells)
    assert (cropped.y, cropped.x) == (top, left)
    assert np.array_equal(cropped.cells, cells[top : bottom + 1, left : right + 1])


@pytest.mark.parametrize(("direction", "step"), list(zip(DIRECTIONS, NEIGHBOURS, strict=True)))
def test_a_cell_sees_the_nearest_solid_one(cells, direction, step):
    expected = np.full_like(cells, CLEAR)
    for far in range(max(cells.shape), 0, -1):
        there = moved(cells, -far * step[0], -far * step[1])
        expected = np.where(there == CLEAR, expected, there)
    assert np.array_equal(piece(f"seen(input, {direction})", cells).cells, expected)


def test_colours_are_counted_in_plain_and_mixed_stretches(cells):
    cells[0] = 3
    arena, found = value("count_colour(input, green)", cells)
    assert numbers(arena.words, np.array([found]), 1).item() == (cells == 3).sum()


def test_grids_that_differ_in_any_one_cell_are_different_values(cells):
    arena, changes = Arena(8 << 20), np.eye(cells.size, dtype=np.uint8).reshape(-1, *cells.shape)
    assert len({arena.grids([cells ^ change * bit]) for change in changes for bit in (1, 128)}) == 2 * cells.size
