"""Hints: holes are filled, near misses repaired and first steps built on, in a bounded share of the time."""

import numpy as np
import pytest

import kernel
from kernel.dsl.arena import Arena
from kernel.dsl.holes import HOLE
from kernel.dsl.parser import ProgramError, parse_hint
from kernel.dsl.printer import text
from kernel.dsl.scope import Scope
from kernel.dsl.sites import closed_parts, sites
from kernel.dsl.terms import walk
from kernel.dsl.types import IMAGE
from kernel.files.tasks import parse_task
from kernel.fit.variants import opened
from kernel.solver.agenda import HEAD_START, SHARES
from kernel.solver.search import TaskSearch, solve_task
from kernel.solver.settings import Settings

TRUE = "shapes = objects(strip(black), sides); place(input, map(shapes, grow(diagonal) | recolour(red) | move((1, 2))))"
STEPS = "keep(blue) | grow(diagonal) | roll((1, 2)) | turn(clockwise)"
BUDGET = 60_000


def made(program):
    random = np.random.default_rng(3)
    inputs = [random.choice([0, 1, 3], (9 + at % 3, 10), p=[0.88, 0.07, 0.05]).tolist() for at in range(4)]
    pairs = [{"input": grid, "output": kernel.parse(program)(grid).tolist()} for grid in inputs]
    return {"train": pairs[:3], "test": pairs[3:]}


def is_solved(program, *hints, evaluations=BUDGET):
    task = made(program)
    best = kernel.solve(task, evaluations=evaluations, hints=hints).guesses[0][0]
    assert np.array_equal(kernel.parse(best.program)(task["test"][0]["input"]), best.grid)
    return best.grid.tolist() == task["test"][0]["output"]


@pytest.mark.parametrize(
    ("hint", "kinds"),
    [
        ("strip(?) | turn(?)", "Colour Turn"),
        ("paint({?: ?})", "Colour,Image Mask"),
        ("x = ?; keep(x)", "Colour"),
        ("union(map(?, ?))", "Layers Image"),
        ("union(map(dots(input), when(rank(1, peers(?), most))))", "Number"),
        ("union(for_each(t, ?, turn(t)))", "Turns"),
        ("union(for_each(c, ?, keep(c)))", "Palette"),
        ("union(map(?, it))", "Layers"),
        ("x = ?; overlay(union(map(x, box)), top(x))", "Layers"),
        ("move((?, 1))  # Why?", "Number"),
    ],
)
def test_a_hole_takes_the_type_of_its_place(hint, kinds):
    holes = [term.data for term in walk(parse_hint(hint)) if term.op == HOLE]
    assert [",".join(map(str, each)) for each in holes] == kinds.split()


@pytest.mark.parametrize("hint", ["crop | ?", "[[?]]", "x = ?; turn(keep(x), x)", "? = input; input", "gone(?)"])
def test_a_hint_that_cannot_be_read_is_named(hint):
    with pytest.raises(ProgramError, match=r"^hint '.*line 1"):
        kernel.solve(made("input"), hints=[hint])


def test_a_program_has_no_holes():
    with pytest.raises(ProgramError):
        kernel.parse("strip(?)")


@pytest.mark.parametrize(
    "program",
    [
        TRUE,
        "within(facing(input, flip_x), paint({keep(blue) & ~shift(keep(green), up): red, always: keep(green)}))",
        "repeat(keep(blue), overlay(grid, shift(grid, down)))",
        "union(map(dots(keep(blue)), when(exceeds(rank(measure(row), peers(measure(row)), most), 0))))",
    ],
)
def test_finishing_from_any_site_gives_the_programs_own_value(program):
    term, scope = kernel.parse(program).term, Scope.of(Arena(), parse_task(made("input")).tests)
    for site in sites(term, {"input": IMAGE}):
        inner, finish = opened(term, site.path, scope)
        assert finish(inner.run(site.term))[0] == scope.value(term) if finish else program.startswith("repeat")


def test_closed_parts_leave_out_holes_and_members():
    parts = closed_parts(parse_hint("s = dots(keep(red)); overlay(union(map(s, crop)), keep(?))"))
    assert [text(part, brief=True) for part in parts][:2] == ["keep(red)", "dots(keep(red))"] and len(parts) == 4


def test_the_tasks_here_need_their_hints():
    assert not is_solved(TRUE) and not is_solved(STEPS)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"diagonal": "?", "red": "?"},
        {"sides": "?", "(1, 2)": "?", "red": "?"},
        {"objects(strip(black), sides)": "?"},
        {"grow(diagonal)": "?"},
        {"diagonal": "straight"},
        {"(1, 2)": "(1, 1)", "red": "blue"},
        {" | recolour(red)": ""},
    ],
    ids=str,
)
def test_holes_are_filled_and_near_misses_repaired(changes):
    hint = TRUE
    for old, new in changes.items():
        hint = hint.replace(old, new)
    assert is_solved(TRUE, hint, evaluations=5 * BUDGET)


def test_a_loop_over_a_hole_is_filled():
    program = "union(for_each(t, turns(2), keep(blue) | grow(diagonal) | roll((1, 2)) | turn(t)))"
    assert is_solved(program, program.replace("turns(2)", "?"))


def test_a_first_step_is_built_on():
    assert is_solved(STEPS, "keep(blue) | grow(diagonal) | roll((1, 2))")
    painted = f"input = {STEPS}; paint({{enclosed(keep(blue)): red, shift(keep(blue), up) & ~keep(blue): grey}})"
    assert is_solved(painted, STEPS, evaluations=5 * BUDGET)


def test_wrong_and_heavy_hints_cost_only_their_share():
    heavy = "d = dots(input); union(for_each(a, d, union(for_each(b, d, union(map(d, overlay(?)))))))"
    hints = (TRUE, "paint({?: ?})", heavy, "within(?, crop(?))", "count(dots(keep(?)))", "figure = 3; keep(?)")
    assert is_solved("turn(flip_x)", *hints, evaluations=2 * BUDGET)
    search, spent, last = TaskSearch(parse_task(made(STEPS)), Settings(evaluations=400_000, hints=hints[:4])), [0, 0], 0

    def watch(done):
        nonlocal last
        spent[not {"hint", "from hint"}.isdisjoint((*done.step.facts, *done.job.goal.route))] += (
            search.budget.spent - last
        )
        last = search.budget.spent

    search.run(watch)
    assert 0 < spent[True] < (SHARES["hint"] + SHARES["from hint"]) * (sum(spent) + HEAD_START) + 60_000


def test_a_near_miss_of_an_earlier_round_is_repaired():
    task = made(TRUE)
    [guesses] = solve_task(parse_task(task), Settings(evaluations=BUDGET), [TRUE.replace("red", "grey")]).guesses
    assert guesses[0].grid.tolist() == task["test"][0]["output"]


def test_only_the_full_method_takes_hints():
    with pytest.raises(ValueError, match="full"):
        kernel.solve(made("input"), method="ge", hints=["input"])
