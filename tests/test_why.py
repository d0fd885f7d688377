"""`arc-evolve why`, with the real search, on tasks that the programs themselves make."""

import json

import numpy as np
import pytest

import kernel
from kernel.diagnosis.causes import Cause, diagnose
from kernel.report.results import LoadedTask
from kernel.solver.search import compile_all, solve_task
from kernel.solver.settings import PARTS, Settings

ENCLOSED = "paint({enclosed(keep(blue)): yellow})"
DEEP = "roll(turn(gravity(roll(strip(input, black), up), right), flip_y), down_left)"


def document(program):
    dice = np.random.default_rng(1)
    inputs = [np.pad(dice.choice([0, 0, 1, 1, 1, 2], (7, 8)), ((1, 2), (3, 1))) for _ in range(4)]
    pairs = [{"input": x.tolist(), "output": kernel.parse(program)(x).tolist()} for x in inputs]
    return {"train": pairs[:3], "test": pairs[3:]}


def why(program, task=None, evaluations=20_000, without=("enumeration", "evolution")):
    compile_all()
    task = LoadedTask.of(task or document(program))
    found = diagnose(kernel.parse(program), task, Settings(evaluations=evaluations, without=without))
    return found.cause, "\n".join(found.lines)


def test_a_program_that_is_found():
    cause, said = why(ENCLOSED)
    assert cause is Cause.FIRST and "fits 3 of 3" in said


def test_only_the_smallest_missing_part_is_named_however_it_is_spelt():
    cause, said = why("x = gravity(without(input, keep(black)), right); x | roll(up) | turn(flip_y) | roll(left)")
    assert cause is Cause.PART and said.count("Never held") == 1
    assert "Never held: roll(x, up), which would cost" in said


def test_a_missing_part_inside_a_loop():
    cause, said = why("place(input, map(objects(strip(black), corners), negative(roll(turn(it, flip_x), down_left))))")
    assert cause is Cause.PART and "Never held: roll(turn(it, flip_x), down_left)" in said


def test_a_list_that_no_loop_ran_over_hides_the_parts_of_the_body():
    program = "place(input, map(objects(keep(black), sides), recolour(roll(turn(it, flip_x), left), red)))"
    cause, said = why(program, evaluations=100_000, without=PARTS)
    assert cause is Cause.LOOP and "never looped over: objects(keep(input, black), sides)" in said
    assert "Never held" not in said


@pytest.mark.parametrize(
    ("program", "goal"),
    [
        ("within(facing(input, flip_x), paint({seen(keep(red), left) & seen(keep(blue), up): grey}))", "view facing("),
        (f"paint({DEEP}, {{keep(input, red): grey}})", "canvas roll("),
        ("figure = roll(keep(red), up); paint({seen(figure, left): grey})", "figure roll("),
    ],
)
def test_a_goal_that_was_never_posed(program, goal):
    cause, said = why(program, evaluations=300)
    assert cause is Cause.GOAL and f"Never posed: a goal with the {goal}" in said


def test_a_goal_that_was_posed_is_the_one_whose_steps_are_listed():
    program = "grid = crop(strip(black)); paint(grid, {roll(turn(roll(keep(grid, red), up), flip_x), left): grey})"
    cause, said = why(program, evaluations=40_000)
    assert cause is Cause.PART and " on the goal " in said


def test_a_step_that_never_ran():
    cause, said = why("paint({keep(red): grey, keep(blue): green})", evaluations=100)
    assert cause is Cause.STEP and "Never ran on the task itself: " in said and "plain objects" in said


def test_a_program_that_is_outranked():
    task = document("turn(flip_x)")
    for pair in task["train"]:
        pair["input"] = pair["output"] = np.maximum(pair["input"], pair["output"]).tolist()
    cause, said = why("turn(flip_x)", task, evaluations=100_000)
    assert cause is Cause.OUTRANKED and "On test 1 its grid is" in said and "Outranked by" in said


def test_a_program_that_misses_the_pairs_or_is_undefined():
    cause, said = why("crop(keep(grey))", document(ENCLOSED))
    assert cause is Cause.UNDEFINED and "fits 0 of 3" in said


def test_watching_does_not_change_the_search():
    task, settings = LoadedTask.of(document(DEEP)), Settings(evaluations=20_000)
    last = diagnose(kernel.parse(DEEP), task, settings).lines[-1]
    assert f"The first guess has {solve_task(task, settings).guesses[0][0].bits} bits" in last


def test_the_command_tallies_a_file_and_a_bad_line_costs_only_itself(here):
    here.write("tasks.json", {"a": document(ENCLOSED), "b": document(DEEP)})
    lines = [{"id": "a", "program": ENCLOSED}, {"task": "b", "program": DEEP}, {"id": "b", "program": None}]
    lines += [{"id": "c", "program": "input"}, {"id": "a", "program": "corp"}, [1]]
    here.write("programs.jsonl", "\n".join(map(json.dumps, lines)) + "\n{\n")
    said = here.run("why", "programs.jsonl", "tasks.json", "--evaluations", 5000, status=1)
    assert "2 programs, of which 2 fit" in said and "1  found first" in said and "1  part never held" in said
    assert [f"programs.jsonl, line {number}: " in said for number in range(1, 8)] == [False] * 3 + [True] * 4
    assert here.run("why", ENCLOSED, "tasks.json", "--task", "a").startswith("a: found first\n")
    assert "the program, " in here.run("why", "corp", "tasks.json", status=2)
