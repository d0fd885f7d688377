"""The full method, on made-up tasks."""

import pkgutil
import weakref

import numpy as np
import pytest
from grids import grid, shown
from grids import task as example
from made_tasks import (
    arrangement,
    cell_rule,
    colour_roles,
    enlarged,
    exemplar,
    framed,
    growing,
    made,
    panel_logic,
    pointing,
    selection,
    sliding,
    speckled,
    table,
    through_noise,
    trimmed_rays,
)

from kernel.dsl.arena import Arena
from kernel.dsl.program import parse
from kernel.dsl.store import ArenaFullError
from kernel.files.sources import Selection, load_tasks
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import CellRules
from kernel.fit.features import pooled
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.fit.tables import tables
from kernel.goals import reductions
from kernel.solver.invariants import Invariants
from kernel.solver.search import TaskSearch, solve_task
from kernel.solver.settings import PARTS, Settings
from kernel.task import Pair, Task


def is_solved(task, answer, **settings):
    guesses = solve_task(task, Settings(**{"evaluations": 500_000} | settings)).guesses[0]
    return any(np.array_equal(guess.grid, answer) for guess in guesses)


@pytest.mark.parametrize(
    "maker", [cell_rule, table, panel_logic, arrangement, selection, exemplar, sliding, colour_roles]
)
def test_solves(maker):
    assert is_solved(*made(maker))


@pytest.mark.parametrize(("maker", "part"), [(table, "tables"), (arrangement, "selection")])
def test_a_part_can_be_switched_off(maker, part):
    task, _ = made(maker)
    settings = (Settings(evaluations=100_000, without=("objects", "evolution", *off)) for off in ((), (part,)))
    best = [solve_task(task, each).guesses[0][0] for each in settings]
    assert best[0].bits < best[1].bits


def test_coats_give_the_shortest_right_program():
    task, answer = made(trimmed_rays)
    rivals = ("enumeration", "evolution", "matches", "constants", "placing", "blanks")
    settings = (Settings(evaluations=200_000, without=(*rivals, *off)) for off in ((), ("coats",)))
    best, other = (solve_task(task, each).guesses[0][0] for each in settings)
    assert np.array_equal(parse(best.program)(task.tests[0]), answer)
    assert best.bits < other.bits


def test_a_stencil_turns_with_its_object():
    task, answer = made(pointing)
    guess = solve_task(task, Settings(evaluations=150_000)).guesses[0][0]
    assert "unface" in guess.program
    assert np.array_equal(guess.grid, answer)


def noise(seed):
    dice = np.random.default_rng(seed)
    pairs = tuple(Pair(speckled(dice, side=5), speckled(dice, side=5)) for _ in range(3))
    return Task("noise", pairs, (speckled(dice, side=5),))


def searched(task, arena=None, **settings):
    """The search, and the route and name of each step that it ran."""
    search, steps = TaskSearch(task, Settings(**settings), arena=arena), []
    search.run(lambda done: steps.append((done.job.goal.route, done.step.name)))
    return search, steps


@pytest.mark.parametrize("maker", [through_noise, enlarged])
def test_solves_by_a_late_step(maker):
    assert is_solved(*made(maker), evaluations=1_500_000)


def test_what_a_goal_has_learned_means_the_same_in_a_whole_program():
    search, _ = searched(made(framed)[0], evaluations=300_000, confidence=1)
    goals = [goal for goal in search.agenda.goals if goal.learned and not goal.wraps and not goal.discount]
    assert len({goal.route for goal in goals}) > 1
    for goal in goals:
        goal.unload()
        with search.search.arena.temporary():
            scope = goal.problem.scope
            for one in goal.learned[::10]:
                assert scope.value(goal.definitions.close(one.term)) == scope.value(one.term)


def test_reductions_nest_and_no_goal_is_posed_twice():
    search, steps = searched(noise(1), evaluations=900_000, without=("enumeration", "evolution", "objects"))
    assert any(len(set(route)) > 1 for route, _ in steps)
    with search.search.arena.temporary():
        for goal in search.agenda.goals:
            goal.unload()
        posed = [(goal.key, goal.bits) for goal in search.agenda.goals]
    assert len(posed) == len(set(posed)) > 20


def test_a_search_goes_on_when_its_arena_fills():
    task, answer = made(trimmed_rays)
    search, _ = searched(task, Arena(24 << 20), evaluations=400_000, confidence=1)
    assert np.array_equal(search.ranking.guesses()[0][0].grid, answer)


@pytest.mark.parametrize("maker", [framed, trimmed_rays])
def test_any_step_may_be_the_first_after_the_arena_was_emptied(maker):
    search, names = TaskSearch(made(maker)[0], Settings(evaluations=600_000, confidence=1)), set()

    def unload(done):
        names.add(done.step.name)
        for goal in search.agenda.goals:
            goal.unload()

    assert search.run(unload).stopped == "evaluations"
    assert "evolve changes" in names


def test_rules_that_the_pairs_cannot_tell_apart_give_rival_guesses():
    """In training, the blue cells are the ones on the left, and also the rare ones."""
    pairs = [("1.22 ..22", "3.22 ..22"), ("...2 1.22", "...2 3.22"), ("1..2 1.22", "3..2 3.22")]
    guesses = solve_task(example(pairs, "2.11 ..11"), Settings(evaluations=50_000)).guesses[0]
    assert {"2.33 ..33", "3.11 ..11"} <= {shown(guess.grid) for guess in guesses}


def test_a_table_tells_high_keys_apart():
    cells = np.zeros((4, 16, 16), np.uint8)
    cells[:, 1:6, 1:8], cells[:, 8:14, 1:7], cells[:, 1:9, 10:15] = 1, 1, 1
    areas = np.zeros_like(cells)
    areas[:, 1:6, 1:8], areas[:, 8:14, 1:7], areas[:, 1:9, 10:15] = 2, 3, 4
    pairs = [
        Pair(np.rot90(x, turns), np.rot90(y, turns)) for turns, (x, y) in enumerate(zip(cells, areas, strict=True))
    ]
    examples = Examples.of(Task("areas", tuple(pairs), (cells[0],)))
    problem = Problem.of(Arena(), examples, Definitions(backgrounds(examples.inputs)[0]), lambda _: None)
    rules = CellRules(problem, CellLayout(problem), pooled(problem.bank(), ["NEAR_FIELD"]))
    assert ((35, 2), (36, 3), (40, 4)) in [table.term.args[-1].data for table in tables(rules)]


def test_object_rules_that_fill_the_arena_do_not_end_the_search(monkeypatch):
    def too_large(*_):
        raise ArenaFullError

    monkeypatch.setattr("kernel.goals.fitters.objects.ActionScorer", too_large)
    assert is_solved(*made(growing))


def test_runs_with_every_part_off():
    assert is_solved(*made(cell_rule), without=PARTS)


def test_a_noisy_pair_does_not_lose_the_task():
    task, answer = made(cell_rule)
    task.train[0].output[0, :2] = 7, 8
    assert is_solved(task, answer, evaluations=100_000)


def test_guesses_differ_and_come_from_their_program_text():
    checked = 0
    for task in load_tasks("arc1-train", Selection(every=16)).tasks.values():
        solution = solve_task(task, Settings(evaluations=120_000))
        for source, guesses in zip(task.tests, solution.guesses, strict=True):
            assert len({(guess.grid.shape, guess.grid.tobytes()) for guess in guesses}) == len(guesses) <= 3
            assert sum(guess.confidence for guess in guesses) <= 1
            for guess in guesses:
                program = parse(guess.program)
                assert str(program) == guess.program
                assert np.array_equal(program(source), guess.grid)
                checked += 1
    assert checked > 40


@pytest.mark.parametrize(
    ("off", "reached"),
    [((), {"objects 1", "enumerated features"}), (("enumeration",), {"evolve changes"})],
)
def test_a_count_of_evaluations_repeats_exactly_through_object_rules_enumeration_and_evolution(off, reached):
    without = (*off, *(module.name for module in pkgutil.iter_modules(reductions.__path__)))
    (one, steps), (other, again) = (searched(noise(1), evaluations=700_000, without=without) for _ in range(2))
    assert reached <= {name for _, name in steps}
    assert steps == again
    assert list(one.ranking.offered) == list(other.ranking.offered)


def test_a_guess_that_breaks_what_all_outputs_obey_loses_bits():
    invariants = Invariants([Pair(grid("1.."), grid("121")), Pair(grid("3.."), grid("323"))])
    good, lopsided, resized = (invariants.penalty(grid("4.."), grid(text)) for text in ("424", "422", "42"))
    assert 0 == good < lopsided < resized


def test_no_length_of_search_makes_an_unsolved_task_solved():
    search = TaskSearch(noise(3), Settings(evaluations=10**15 + 50_000))
    search.budget.spent = 10**15
    assert search.run().stopped == "evaluations"


def test_a_search_leaves_no_arena_behind(monkeypatch):
    arenas = []

    def watched():
        arena = Arena()
        arenas.append(weakref.ref(arena))
        return arena

    monkeypatch.setattr("kernel.solver.search.Arena", watched)
    assert solve_task(noise(2), Settings(evaluations=500_000)).stopped == "evaluations"
    assert [arena() for arena in arenas] == [None]


def test_goals_that_promise_least_make_way_for_new_ones(monkeypatch):
    monkeypatch.setattr("kernel.solver.agenda.MAX_GOALS", 8)
    monkeypatch.setattr("kernel.solver.agenda.KEPT_GOALS", 5)
    search, worked_on = TaskSearch(noise(1), Settings(evaluations=900_000, without=("evolution",))), set()

    def watch(done):
        assert done.job.goal in search.agenda.goals
        worked_on.add(done.job.goal)

    assert search.run(watch).stopped == "evaluations"
    assert len(worked_on) > 20
    assert not next(iter(search.agenda.goals)).route
    assert {each.job.goal for each in search.agenda.waiting} <= search.agenda.goals.keys()
