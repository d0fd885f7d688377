"""Ranking: flawed pairs, and how like the training pairs a guess is."""

import numpy as np
from grids import grid
from made_tasks import cell_rule, exemplar, made

from kernel.dsl.arena import Arena
from kernel.dsl.program import parse
from kernel.prior.costs import correction_bits
from kernel.solver.chances import likeness_odds
from kernel.solver.contexts import CONTEXTS, MIXED_CASES, OUTCOMES, WRONG_CELLS, contradictions
from kernel.solver.equations import RELATIONS, broken_counts
from kernel.solver.likeness import unlikeness
from kernel.solver.patterns import KINDS, novelty
from kernel.solver.search import TaskSearch, solve_task
from kernel.solver.settings import Settings


def test_one_wrong_pair_of_several_costs_less_than_its_errors_spread_or_than_one_of_two():
    assert 0 == correction_bits([0, 0, 0]) < correction_bits([0, 40, 0]) < correction_bits([0, 40])
    assert correction_bits([0, 40, 0]) < correction_bits([14, 13, 13])


def test_a_short_rule_that_misses_a_whole_pair_comes_first():
    task, answer = made(cell_rule)
    task.train[1].output[:] = np.random.default_rng(0).choice((0, 1, 2, 4), task.train[1].output.shape)
    slow = ("objects", "enumeration", "evolution", "canvases", "views")
    best = solve_task(task, Settings(evaluations=300_000, without=slow)).guesses[0][0]
    assert best.loss > 0
    assert np.array_equal(best.grid, answer)


def test_a_recolouring_that_no_pair_shows_contradicts_them():
    outputs = [grid(text) for text in ("2.2", "2.2", "2.2", "2.3", "4.4")]
    counts = contradictions([grid("1.1")] * 5, outputs, [0] * 5, trained=2)
    by_area = counts[:, :, OUTCOMES.index("colour"), CONTEXTS.index("area")]
    assert by_area[:, WRONG_CELLS].tolist() == [0, 0, 0, 1, 2]
    assert by_area[:, MIXED_CASES].tolist() == [0, 0, 0, 1, 0]
    assert not counts[:, WRONG_CELLS, OUTCOMES.index("edit")].any()


def test_a_shape_is_new_unless_its_own_input_or_another_output_has_it_however_turned():
    inputs = [grid("11. ... ..."), grid("... .1. ..."), grid("111 ... ...")]
    outputs = [grid(text) for text in ("11. ... ...", "22. 2.. ...", "1.. 1.. 1..", "... ..3 .33", "11. 11. ...")]
    found = novelty(inputs, [*inputs, inputs[-1], inputs[-1]], outputs, [0] * 5)[:, :, KINDS.index("forms")]
    assert found.tolist() == [[0, 0], [1, 1], [0, 0], [1, 0], [1, 1]]


def test_a_guess_breaks_a_relation_that_holds_in_every_pair():
    others, twice, constant = np.array([[2, 3, 5, 4, 4], [4, 6, 10, 8, 7], [1, 1, 1, 1, 2]])[:, :, None]
    kept, broken = broken_counts([twice, constant], others, trained=3)
    assert not kept.any()
    assert np.argwhere(broken).tolist() == [[RELATIONS.index("multiple"), 0]]


def test_the_unlikeness_of_a_guess_does_not_depend_on_the_others():
    task, answer = made(exemplar)
    guesses = [task.tests[0], answer[:5, :7], answer]
    together = unlikeness(Arena(), task.train, task.tests[0], guesses)
    assert np.allclose(together, [unlikeness(Arena(), task.train, task.tests[0], [one])[0] for one in guesses])


def test_a_program_that_is_offered_again_with_a_discount_counts_once():
    ranking = TaskSearch(made(cell_rule)[0], Settings(evaluations=10_000)).ranking
    ranking.offer(parse("turn(flip_x)").term)
    [answer] = ranking.answers[0].values()
    before = answer.best.score
    ranking.offer(parse("turn(flip_x)").term, 3)
    assert [one.score for one in answer.candidates] == [before - 3]


def test_the_true_output_is_more_like_the_pairs_than_one_that_is_half_done_or_specked():
    task, answer = made(exemplar)
    source, specked = task.tests[0], answer.copy()
    specked[0, ::4] = 3
    half_done = np.where(np.arange(len(answer))[:, None] < 11, answer, source)
    truth, *others = likeness_odds(Arena(), task, source, [answer, half_done, specked, source])
    assert truth > max(others)
