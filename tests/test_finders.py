"""Finders and improvements on their way through rounds, the journal and the Python API."""

import json
import math
import sys
from dataclasses import replace

import pytest

import kernel
from harness import guess, mirror_task, read_lines, store_run
from kernel.files.tasks import parse_task
from kernel.pipeline.attempt import Attempt, Outcome, Unit, failure, padded
from kernel.pipeline.journal import append_to_journal, read_journal
from kernel.pipeline.state import UnitState
from kernel.pipeline.stored import read_run
from kernel.report.results import LoadedTask
from kernel.solver.settings import Settings
from kernel.solver.solution import Improvement

TASK = parse_task(mirror_task("a"), "a")


def found(colour, program, finder, seconds):
    return replace(guess([[colour]], program), finder=finder, found_at=seconds)


def outcome(guesses, curve, seconds):
    improvements = tuple(Improvement(*each) for each in curve)
    return Outcome((padded(guesses, TASK.tests[0]),), "seconds", seconds, known=1, improvements=improvements)


FIRST = outcome([found(4, "crop", "images", 0.5)], [(0.25, 90, "cell rules"), (0.5, 60, "images")], 2.0)
SECOND = outcome(
    [found(5, "compress", "evolution", 3.0), found(4, "crop", "an earlier round", 0.0)],
    [(0.0, 60, "an earlier round"), (3.0, 40, "evolution")],
    8.0,
)


@pytest.mark.parametrize("resumed", [False, True])
def test_a_later_round_goes_on_with_the_curve_and_keeps_first_finders(tmp_path, resumed):
    journal, state = tmp_path / "results.jsonl", UnitState(Unit(TASK, Settings()))
    for number, searched in enumerate([FIRST, SECOND, failure(TASK, "a bug", 1.0)]):
        attempt = Attempt("a", state.unit.key, "", number, 8.0, number, state.continued(searched))
        append_to_journal(journal, [attempt])
        state.record([*read_journal(journal)][-1] if resumed else attempt)
    result = read_run(journal)["a"]
    assert result.improvements == ((0.25, 90, "cell rules"), (0.5, 60, "images"), (5.0, 40, "evolution"))
    finds = [(each.finder, each.found_at) for each in result.outcome.guesses[0]]
    assert finds == [("evolution", 5.0), ("images", 0.5), (None, None)]


def test_a_run_writes_the_first_rounds_finder_into_the_later_ones(space):
    space.tasks("fading")
    space.run("solve", "tasks", "--time-limit", 600, "--jobs", 1)
    first, *later = space.journal()
    assert later and all(line["seed"] != first["seed"] for line in later)
    for line in (first, *later):
        assert line["guesses"][0][0]["finder"] == "seed 0" and "finder" not in line["guesses"][0][1]
        assert line["improvements"] == [{"seconds": 0.0, "bits": 10, "finder": "seed 0"}]


POINT = {"seconds": 1.0, "bits": 20, "finder": "images"}
BAD_TIMES = [None, "1", True, -1, math.nan, math.inf, 1e300, 10**400, []]
BAD_CURVES = [
    *(None, 3, "", {}, [3], [[1.0, 20, "images"]], [{}], [POINT, POINT], [POINT, POINT | {"seconds": 0, "bits": 9}]),
    *([POINT | {"seconds": each}] for each in BAD_TIMES),
    *([POINT | {"bits": each}] for each in (None, "9", 1.5, math.nan, 10**400)),
    [POINT | {"finder": ["images"]}],
]
BAD_FINDS = [{"finder": 3}, {"finder": None}, *({"found_at": each} for each in BAD_TIMES)]


def damaged(document):
    yield from (document | {"improvements": curve} for curve in BAD_CURVES)
    first, *others = document["guesses"][0]
    yield from (document | {"guesses": [[first | change, *others]]} for change in BAD_FINDS)


def test_a_damaged_value_is_a_damaged_line(tmp_path):
    store_run(tmp_path / "run", {"a": (mirror_task("a"), [found(4, "crop", "images", 0.5)])})
    journal = tmp_path / "run/results.jsonl"
    [line] = read_lines(journal)
    journal.write_text("".join(json.dumps(each) + "\n" for each in [line | {"improvements": [POINT]}, *damaged(line)]))
    whole, *others = read_journal(journal)
    assert whole.outcome.improvements == ((1.0, 20, "images"),)
    assert others == [None] * (len(BAD_CURVES) + len(BAD_FINDS))


def test_a_solution_keeps_them_in_json_and_draws_them_as_text():
    guesses, curve = ((found(4, "crop", "<b>images", 0.5),),), (Improvement(0.5, 60, "<b>images"),)
    solution = kernel.TaskSolution(guesses, "solved", 2.0, 7, LoadedTask.of(TASK), improvements=curve)
    back = kernel.TaskSolution.from_json(solution.to_json())
    assert repr(back) == repr(solution) and back.improvements == curve
    assert "found by &lt;b&gt;images, at 0.50 s: " in back._repr_html_() and "<b>images" not in back._repr_html_()
    assert back._repr_html_().count("<circle") == 1
    for document in damaged(json.loads(solution.to_json())):
        with pytest.raises(ValueError, match="not a solution"):
            kernel.TaskSolution.from_json(json.dumps(document))


MANY = """
import kernel
[solution] = kernel.solve_many(kernel.load("tasks"), jobs=1)
print(solution.guesses[0][0].finder, *solution.improvements[0])
"""


def test_they_come_back_from_the_workers(space):
    space.tasks("a")
    assert "seed 0 0.0 10 seed 0" in space.run("-c", MANY, command=[sys.executable])
