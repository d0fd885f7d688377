"""The ranker's fit, on lists whose winner is drawn by known weights."""

import numpy as np

from kernel.learning.records import Contest
from kernel.learning.softmax import fit_softmax

TRUE = np.array([1.0, -2.0, 0.0])


def contests(count):
    dice = np.random.default_rng(0)
    lists = [dice.normal(size=(dice.integers(1, 7), 3)) for _ in range(count)]
    return [Contest(rows, int((rows @ TRUE + dice.gumbel(size=len(rows))).argmax()), "made") for rows in lists]


def test_each_fit_finds_the_weights_from_the_contests_that_count_in_it():
    counts = np.column_stack([np.ones(2000), np.zeros(2000)])
    taught, untaught = fit_softmax(contests(2000), counts, np.ones(3)).T
    assert np.allclose(taught, TRUE, atol=0.15)
    assert not untaught.any()


def test_a_weight_that_is_never_good_stays_at_or_below_zero():
    found = fit_softmax(contests(300), np.ones((300, 1)), np.ones(3), np.array([True, True, False]))[:, 0]
    assert found[0] == 0 > found[1]
