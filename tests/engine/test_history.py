"""A search says which of its parts found each guess, and how its best score fell."""

from itertools import pairwise

import numpy as np
import pytest

from harness import mirror_task
from kernel.dsl.program import parse
from kernel.files.tasks import parse_task
from kernel.solver.budget import OutOfBudgetError
from kernel.solver.history import EARLIER_ROUND, finder
from kernel.solver.search import TaskSearch, solve_task
from kernel.solver.settings import Settings
from kernel.solver.solution import MOST_IMPROVEMENTS, Improvement, thinned
from kernel.task import Task

MIRROR = parse_task(mirror_task("a", tests=2))


def task_of(text):
    grids, program = np.random.default_rng(0).choice([0, 0, 1, 1, 1, 2], (5, 9, 9)), parse(text)
    pairs = [{"input": grid.tolist(), "output": program(grid).tolist()} for grid in grids]
    return parse_task({"train": pairs[:3], "test": pairs[3:]})


@pytest.mark.parametrize(
    ("method", "step", "route", "words"),
    [
        ("cells", "cells 2 1", (), "cell rules"),
        ("objects", "objects 0", ("canvas",), "object rules, via canvas"),
        ("evolution", "evolve changes", ("roles", "round"), "evolution (evolve changes), via roles, then round"),
        ("last_steps", "last steps", (), "last steps"),
        ("canvases", "canvas", (), "canvases"),
    ],
)
def test_the_words_come_from_the_method_the_step_and_the_route(method, step, route, words):
    assert finder(method, step, route) == words


def test_each_guess_has_the_step_that_first_offered_its_program():
    task = task_of("paint({enclosed(keep(blue)): yellow})")
    search, first = TaskSearch(task, Settings(evaluations=40_000, confidence=1)), {}

    def note(done):
        for term in search.ranking.offered:
            first.setdefault(term, finder(done.job.method, done.step.name, done.job.goal.route))

    solution = search.run(note)
    note(search.agenda.running)
    for guesses, answers in zip(solution.guesses, search.ranking.answers, strict=True):
        for guess in guesses:
            [answer] = (each for each in answers.values() if np.array_equal(each.grid, guess.grid))
            assert guess.finder == first[answer.best.term] and 0 < guess.found_at <= solution.seconds
    assert len(set(first.values())) > 1


def test_the_score_falls_to_that_of_the_hardest_test_input():
    search = TaskSearch(task_of("paint({enclosed(keep(blue)): yellow})"), Settings(evaluations=20_000))
    for text in ("turn(flip_x)", "input", "turn(flip_y)"):
        search.ranking.offer(parse(text).term)
    curve = search.run().improvements
    assert len(curve) > 2 and all(a.bits > b.bits and a.seconds <= b.seconds for a, b in pairwise(curve))
    assert curve[-1].bits == max(min(one.best.score for one in each.values()) for each in search.ranking.answers)


def test_a_program_that_uses_up_the_budget_has_its_finder_too():
    search = TaskSearch(MIRROR, Settings(evaluations=1))
    with pytest.raises(OutOfBudgetError):
        search.ranking.offer(parse("turn(flip_x)").term)
    assert search.run().guesses[0][0].finder


@pytest.mark.parametrize("method", ["ge", "random"])
def test_the_papers_methods_are_named_as_a_whole(method):
    solution = solve_task(MIRROR, Settings(method, evaluations=500))
    assert {each.finder for each in (*solution.guesses[0], *solution.improvements)} == {f"method {method}"}


def test_a_known_program_is_not_credited_to_this_search():
    program = solve_task(MIRROR, Settings(evaluations=5000)).guesses[0][0].program
    solution = solve_task(MIRROR, Settings(evaluations=1), [program])
    assert (solution.guesses[0][0].program, solution.guesses[0][0].finder) == (program, EARLIER_ROUND)


def test_a_task_that_needs_no_step_has_a_finder():
    task = Task("same", tuple(pair._replace(output=pair.input) for pair in MIRROR.train), MIRROR.tests)
    assert solve_task(task, Settings(evaluations=2000)).guesses[0][0].finder


def test_a_long_curve_keeps_its_ends_and_its_large_falls():
    scores = [*range(1000, 950, -1), *range(100, 50, -1)]
    kept = [each.bits for each in thinned(Improvement(at, bits, "") for at, bits in enumerate(scores))]
    assert len(kept) == MOST_IMPROVEMENTS and (kept[0], kept[-1]) == (1000, 51) and 100 in kept
