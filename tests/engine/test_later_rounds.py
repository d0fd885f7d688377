"""What a later round asks of a search: to start from known programs, and not to stop at a doubtful answer."""

import numpy as np

from harness import mirror_task
from kernel.dsl.program import parse
from kernel.files.tasks import parse_task
from kernel.solver.search import TaskSearch, solve_task
from kernel.solver.settings import Settings

MIRROR = parse_task(mirror_task("a"))


def test_known_programs_are_ranked_and_those_that_no_longer_parse_are_skipped():
    known = ["input", "gone(input)", "3", "turn(input, flip_x)"]
    [guesses] = solve_task(MIRROR, Settings("random", evaluations=1), known).guesses
    assert np.array_equal(guesses[0].grid, np.fliplr(MIRROR.tests[0])) and guesses[0].loss == 0
    assert any(np.array_equal(guess.grid, MIRROR.tests[0]) for guess in guesses[1:])


def test_a_known_program_that_is_found_again_supports_its_answer_once():
    found = parse("background = black; grid = input; within(facing(grid, transpose), strip(background) | crop)").term
    earlier, later = (TaskSearch(MIRROR, Settings()).ranking for _ in range(2))
    earlier.offer(found)
    later.recall(parse(earlier.guesses()[0][0].program).term)
    later.offer(found)
    [answer] = later.answers[0].values()
    assert [one.term for one in answer.candidates] == [found] and len(later.offered) == 2


def test_a_search_goes_on_while_its_answer_has_less_confidence_than_is_asked():
    usual, easy, strict = (solve_task(MIRROR, Settings(evaluations=20_000, confidence=each)) for each in (0, 0.1, 1))
    assert (usual.stopped, easy.stopped, strict.stopped) == ("solved", "solved", "evaluations")
    assert usual.evaluations == easy.evaluations < strict.evaluations
    assert np.array_equal(strict.guesses[0][0].grid, usual.guesses[0][0].grid)
