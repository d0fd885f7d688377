"""Made-up tasks, each for one part of the full method. Their outputs come from plain numpy."""

import weakref
from itertools import islice

import numpy as np
import pytest
from grids import grid, shown
from grids import task as example

from kernel.bank.bank import entry
from kernel.dsl.arena import Arena
from kernel.dsl.printer import program_text
from kernel.dsl.program import parse
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import INPUT
from kernel.files.sources import Selection, load_tasks
from kernel.fit.cells import Easel, Painter
from kernel.fit.problem import Problem
from kernel.fit.tables import tables
from kernel.fit.views import Viewer
from kernel.solver.full import FullSearch
from kernel.solver.invariants import Invariants
from kernel.solver.islands import Islands
from kernel.solver.ranking import Ranking
from kernel.solver.search import solve_task
from kernel.solver.settings import PARTS, Settings
from kernel.solver.workshop import Outlet, Workshop
from kernel.task import Pair, Task


def speckled(dice, colours=(0, 0, 0, 1, 2), side=None):
    return dice.choice(colours, (side or dice.integers(6, 10), side or dice.integers(6, 10))).astype(np.uint8)


def scattered(dice, shapes):
    """The shapes along a diagonal band, well apart, and where each one is."""
    cells, places = np.zeros((22, 22), np.uint8), []
    for row, column, shape in zip(range(len(shapes)), dice.permutation(len(shapes)), shapes, strict=True):
        y, x = 5 * row + dice.integers(1, 3), 5 * column + dice.integers(1, 3)
        cells[y : y + shape.shape[0], x : x + shape.shape[1]] = shape
        places.append((y, x))
    return cells, places


def cell_rule(dice):
    x = speckled(dice)
    below_red = np.pad(x, ((1, 0), (0, 0)))[:-1] == 2
    return x, np.where(below_red & (x == 1), 4, x)


def table(dice):
    x = speckled(dice, range(10))
    return x, np.array([3, 7, 1, 9, 0, 2, 8, 4, 6, 5])[x]


def panel_logic(dice):
    left, right = speckled(dice, (0, 1), 5), speckled(dice, (0, 2), 5)
    return np.hstack([left, np.full((5, 1), 5), right]), 3 * ((left > 0) != (right > 0))


def arrangement(dice):
    x = speckled(dice, range(1, 10), 3)
    return x, np.block([[x, x.T, x[::-1]], [np.rot90(x), x, x]])


def selection(dice):
    shapes = [speckled(dice, (1, 3, 4), 3) for _ in range(4)]
    chosen = shapes[dice.integers(4)]
    chosen[dice.integers(3), dice.integers(3)] = 2
    return scattered(dice, shapes)[0], chosen


def exemplar(dice):
    shape = speckled(dice, (1, 3, 4), 3)
    x, places = scattered(dice, [shape, *[grid("... .5. ...")] * 3])
    y = x.copy()
    for top, left in places[1:]:
        y[top : top + 3, left : left + 3] = shape
    return x, y


def sliding(dice):
    x, places = scattered(dice, [grid("22 2."), grid("11 .1"), grid("222"), grid("1 1")])
    y = np.where(x == 2, 0, x)
    for (top, _), shape in zip(places[::2], (grid("22 2."), grid("222")), strict=True):
        y[top : top + len(shape), 22 - shape.shape[1] :] = shape
    return x, y


def colour_roles(dice):
    x, y = cell_rule(dice)
    names = np.array([0, *dice.permutation([1, 2, 3, 5, 6, 7, 8, 9])[:2], 0, 4])
    x[0], y[0], y[1] = 1, 1, x[1]
    return names[x], names[y]


def tied(dice):
    """Each blue cell next to a red one gets a yellow cell on its far side, whichever way that is."""
    x = speckled(dice, (0, 0, 0, 0, 1, 2), 12)
    y = x.copy()
    for turns in range(4):
        seen, painted = np.rot90(x, turns), np.rot90(y, turns)
        painted[:-2][(seen[:-2] == 0) & (seen[1:-1] == 1) & (seen[2:] == 2)] = 4
    return x, y


def growing(dice):
    """Below the first row, a cell is blue if just one of its two upper corners is."""
    x = np.zeros((dice.integers(9, 13), dice.integers(12, 16)), np.uint8)
    x[0] = dice.choice((0, 0, 0, 1), x.shape[1])
    y = x.copy()
    for row in range(1, len(y)):
        above = np.pad(y[row - 1], 1)
        y[row] = above[:-2] ^ above[2:]
    return x, y


def trimmed_rays(dice):
    """Each corner shape shoots a ray away from its mass, which shows only on odd rows."""
    x, y = np.zeros((2, 20, 20), np.uint8)
    for turns in range(4):
        top, left = dice.integers(5, 8), dice.integers(1, 3)
        np.rot90(x, turns)[top : top + 2, left : left + 2] = grid("33 3.")
        for step in range(2, 20 - top):
            np.rot90(y, turns)[top + step, left + step] = 4
    y[::2] = 0
    return x, np.where(x > 0, x, y)


def framed(dice):
    """The inside of a frame, crossed by the rows and columns of the dots outside it."""
    x = np.zeros((20, 20), np.uint8)
    (top, left), (height, width) = dice.integers(4, 7, 2), dice.integers(7, 11, 2)
    x[top : top + height, left : left + width] = 5
    x[top + 1 : top + height - 1, left + 1 : left + width - 1] = 0
    row, column = top + dice.integers(1, height - 1), left + dice.integers(1, width - 1)
    x[row, dice.integers(3)] = x[dice.integers(3), column] = 2
    y = x.copy()
    y[row] = y[:, column] = 2
    return x, y[top : top + height, left : left + width]


def pointing(dice):
    """A fixed pattern lies ahead of each arrow, whichever way that points."""
    before, after = grid("..... ..... ..1.. .111. ....."), grid("4.3.4 2...2 ..1.. .111. .....")
    x, y = np.zeros((2, 24, 24), np.uint8)
    for row, column in enumerate(dice.permutation(4)):
        turns, box = dice.integers(4), np.s_[6 * row : 6 * row + 5, 6 * column : 6 * column + 5]
        x[box], y[box] = (np.rot90(side, turns) for side in (before, after))
    return x, y


def through_noise(dice):
    """Red shapes slide down to the blue floor, through grey specks."""
    x = speckled(dice, (0, 0, 0, 5), 16)
    floor = dice.integers(11, 15)
    x[floor] = 1
    y = x.copy()
    for left in (1, 6, 11):
        top, (height, width) = dice.integers(4), dice.integers(2, 4, 2)
        x[top : top + height, left : left + width] = 2
        y[top : top + height, left : left + width] = y[floor - height : floor, left : left + width] = 2
    return x, y


def enlarged(dice):
    """The figure falls to the floor of its box, and is drawn at 12 by 12."""
    side = dice.choice((3, 4, 6))
    figure = speckled(dice, (0, 1, 2, 3), side)
    figure[0, 0], figure[-1, -1] = 1, 2
    fallen = np.take_along_axis(figure, np.argsort(figure > 0, axis=0, kind="stable"), axis=0)
    return np.pad(figure, dice.integers(1, 4, (2, 2))), np.kron(fallen, np.ones((12 // side, 12 // side)))


def made(maker, pairs=4):
    dice = np.random.default_rng(5)
    *train, test = (Pair(*(np.asarray(side, np.uint8) for side in maker(dice))) for _ in range(pairs + 1))
    return Task("made", tuple(train), (test.input,)), test.output


def is_solved(task, answer, **settings):
    guesses = solve_task(task, Settings(**{"evaluations": 500_000} | settings)).guesses[0]
    return any(np.array_equal(guess.grid, answer) for guess in guesses)


@pytest.mark.parametrize(
    "maker", [cell_rule, table, panel_logic, arrangement, selection, exemplar, sliding, colour_roles]
)
def test_solves(maker):
    assert is_solved(*made(maker))


@pytest.mark.parametrize(("maker", "part"), [(table, "tables"), (arrangement, "selection"), (tied, "ties")])
def test_a_part_can_be_switched_off(maker, part):
    task, _ = made(maker)
    settings = (Settings(evaluations=100_000, without=("objects", *off)) for off in ((), (part,)))
    best = [solve_task(task, each).guesses[0][0] for each in settings]
    assert best[0].bits < best[1].bits


@pytest.mark.parametrize(("maker", "part"), [(growing, "sweeps"), (trimmed_rays, "coats"), (framed, "context")])
def test_a_part_gives_the_shortest_right_program(maker, part):
    task, answer = made(maker)
    best, other = (solve_task(task, Settings(evaluations=200_000, without=off)).guesses[0][0] for off in ((), (part,)))
    assert np.array_equal(parse(best.program)(task.tests[0]), answer)
    assert best.bits < other.bits


def test_a_stencil_turns_with_its_object():
    task, answer = made(pointing)
    guess = solve_task(task, Settings(evaluations=150_000)).guesses[0][0]
    assert "unface" in guess.program
    assert np.array_equal(guess.grid, answer)


def opened(task):
    problem = Problem.of(Arena(), task.train, task.tests, lambda _: None)
    return Workshop(problem, Outlet(Ranking(task, problem)), ())


def first_guess(shop):
    return shop.outlet.ranking.guesses()[0][0]


def test_a_view_can_leave_a_colour_out_of_the_figure():
    task, answer = made(through_noise)
    shop = opened(task)
    for view in Viewer(shop.problem).other_figures():
        inner = shop.viewing(view)
        inner.objects("PLAIN", 0)
        inner.paint(0, 1)
    assert np.array_equal(parse(first_guess(shop).program)(task.tests[0]), answer)


def test_what_an_easel_borrows_means_the_same_under_every_figure():
    shop = opened(made(framed)[0])
    views = Viewer(shop.problem).other_figures()
    assert len(views) > 2
    for view in views:
        inner = shop.viewing(view)
        inner.images()
        if easel := inner.easel(0):
            for one in [easel.canvas, *(one for one, _ in easel.features.values())]:
                assert shop.problem.scope.value(easel.close(one.term)) == one.value


def test_an_enumerated_image_is_brought_to_the_size_of_the_outputs():
    task, answer = made(enlarged)
    shop = opened(task)
    shop.images()
    shop.enumerate(3_000)
    assert first_guess(shop).loss > 0
    shop.resize()
    assert np.array_equal(first_guess(shop).grid, answer)


def test_each_round_starts_from_what_the_last_one_painted(monkeypatch):
    canvases, paint_on = [], Workshop.paint_on

    def noted(shop, easel, *levels):
        canvases.append(program_text(easel.canvas.term).count("paint("))
        paint_on(shop, easel, *levels)

    monkeypatch.setattr(Workshop, "paint_on", noted)
    shop = opened(made(growing)[0])
    shop.paint(0, 0)
    shop.rounds([1, 1], 0)
    assert canvases == [0, 1, 2]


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
    problem = Problem.of(Arena(), pairs, [cells[0]], lambda _: None)
    easel = Easel(problem, entry(problem.scope, INPUT))
    easel.add_pools(["NEAR_FIELD"])
    assert ((35, 2), (36, 3), (40, 4)) in [table.term.args[-1].data for table in tables(Painter(easel))]


def test_object_rules_that_fill_the_arena_do_not_end_the_search(monkeypatch):
    def too_large(*_):
        raise ArenaFullError

    monkeypatch.setattr("kernel.fit.objects.Jury", too_large)
    assert is_solved(*made(growing))


def test_one_rule_is_tied_over_the_four_directions():
    task, answer = made(tied)
    guess = solve_task(task, Settings(evaluations=100_000, without=("objects",))).guesses[0][0]
    assert "turns(4)" in guess.program
    assert np.array_equal(guess.grid, answer)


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


def test_a_count_of_evaluations_repeats_exactly_through_object_rules_and_evolution(monkeypatch):
    dice, offered, reached = np.random.default_rng(1), [], set()
    pairs = tuple(Pair(speckled(dice, side=5), speckled(dice, side=5)) for _ in range(3))
    task = Task("noise", pairs, (speckled(dice, side=5),))

    def watch(owner, name, note):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, **named: (note(*given), original(*given, **named))[1])

    watch(Ranking, "offer", lambda _, term, *__: offered[-1].append(term))
    watch(Workshop, "objects", lambda *_: reached.add("objects"))
    watch(Islands, "cells", lambda *_: reached.add("evolution"))
    spent = set()
    for _ in range(2):
        offered.append([])
        settings = Settings(evaluations=1_200_000, without=("views", "flips", "rounds", "canvases"))
        spent.add(solve_task(task, settings).evaluations)
    assert reached == {"objects", "evolution"}
    assert len(spent) == 1
    assert offered[0] == offered[1]


def test_a_guess_that_breaks_what_all_outputs_obey_loses_bits():
    invariants = Invariants([Pair(grid("1.."), grid("121")), Pair(grid("3.."), grid("323"))])
    good, lopsided, resized = (invariants.penalty(grid("4.."), grid(text)) for text in ("424", "422", "42"))
    assert 0 == good < lopsided < resized


def test_no_length_of_search_makes_an_unsolved_task_solved():
    task, _ = made(cell_rule)
    problem = Problem.of(Arena(), task.train, task.tests, lambda _: None)
    ranking = Ranking(task, problem)
    idle = Islands(Settings(without=("cell-island", "object-island", "image-island")), np.array([0]))
    turns = FullSearch(task, problem, ranking, Settings(without=("views",))).deep(idle)
    assert not any(ranking.settled(enough) for enough in islice(turns, 1000))


def test_a_search_leaves_no_arena_behind(monkeypatch):
    arenas = []

    def watched():
        arena = Arena()
        arenas.append(weakref.ref(arena))
        return arena

    monkeypatch.setattr("kernel.solver.search.Arena", watched)
    dice = np.random.default_rng(2)
    pairs = tuple(Pair(speckled(dice, side=5), speckled(dice, side=5)) for _ in range(3))
    settings = Settings(evaluations=700_000, without=("views", "flips", "rounds", "canvases"))
    assert solve_task(Task("noise", pairs, (speckled(dice, side=5),)), settings).stopped == "evaluations"
    assert [arena() for arena in arenas] == [None]
