"""Confidence where the examples say little. In none of these tasks do they settle the answer."""

import numpy as np
import pytest

from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import Pair, Task


def specks(dice, side=7):
    return (dice.integers(1, 10, (side, side)) * (dice.random((side, side)) < 0.2)).astype(np.uint8)


def one_random_cell(dice):
    return [Pair(specks(dice), dice.integers(1, 10, (1, 1), np.uint8)) for _ in range(3)], specks(dice)


def one_plain_pair(dice):
    return [Pair(specks(dice), np.full((7, 7), dice.integers(1, 10), np.uint8))], specks(dice)


def colours_that_only_the_test_has(dice):
    names = np.array([0, *dice.permutation(np.arange(4, 10))[:3]], np.uint8)
    inputs = dice.integers(0, 4, (3, 4, 4), np.uint8)
    return [Pair(x, names[x]) for x in inputs], dice.integers(0, 10, (6, 6), np.uint8)


def mean_confidence(maker, **settings):
    dice = np.random.default_rng(0)
    tasks = [Task("made", tuple(pairs), (test,)) for pairs, test in (maker(dice) for _ in range(8))]
    return np.mean([solve_task(task, Settings(**settings)).guesses[0][0].confidence for task in tasks])


@pytest.mark.parametrize("maker", [one_random_cell, one_plain_pair, colours_that_only_the_test_has])
def test_confidence_is_low(maker):
    assert mean_confidence(maker, evaluations=40_000) < 0.3


def test_a_guess_of_the_papers_method_that_misses_the_pairs_has_next_to_none():
    def nearly_unchanged(dice):
        inputs = [specks(dice) for _ in range(3)]
        return [Pair(x, np.where(dice.random(x.shape) < 0.06, 5, x).astype(np.uint8)) for x in inputs], specks(dice)

    assert mean_confidence(nearly_unchanged, method="ge", evaluations=1000) < 0.03
