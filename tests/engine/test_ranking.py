"""Ranking: flawed pairs, and how like the training pairs a guess is."""

import numpy as np
from grids import grid
from made_tasks import cell_rule, exemplar, made

from kernel.dsl.arena import Arena
from kernel.prior.costs import correction_bits
from kernel.solver.chances import likeness_odds
from kernel.solver.patterns import KINDS, novelty
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import Pair


def test_one_wrong_pair_of_several_costs_less_than_its_errors_spread_or_than_one_of_two():
    assert 0 == correction_bits([0, 0, 0]) < correction_bits([0, 40, 0]) < correction_bits([0, 40])
    assert correction_bits([0, 40, 0]) < correction_bits([14, 13, 13])


def test_a_short_rule_that_misses_a_whole_pair_comes_first():
    task, answer = made(cell_rule)
    task.train[1].output[:] = np.random.default_rng(0).choice((0, 1, 2, 4), task.train[1].output.shape)
    slow = ("objects", "enumeration", "canvases", "views")
    settings = (Settings(evaluations=300_000, without=(*slow, *off)) for off in ((), ("flawed_pairs",)))
    best, other = (solve_task(task, each).guesses[0][0] for each in settings)
    assert best.loss > 0
    assert np.array_equal(best.grid, answer)
    assert best.bits < other.bits


def test_a_recolouring_that_no_pair_shows_is_new():
    pairs = [Pair(grid("1.1"), grid(text)) for text in ("2.2", "2.2", "2.2", "2.3", "4.4")]
    assert novelty(pairs, 2, True)[:, KINDS.index("recolourings")].tolist() == [0, 0, 0, 0.5, 1]


def test_the_true_output_is_more_like_the_pairs_than_one_that_is_half_done_or_specked():
    task, answer = made(exemplar)
    source, specked = task.tests[0], answer.copy()
    specked[0, ::4] = 3
    half_done = np.where(np.arange(len(answer))[:, None] < 11, answer, source)
    truth, *others = likeness_odds(Arena(), task, source, [answer, half_done, specked, source])
    assert truth > max(others)
