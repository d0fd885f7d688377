"""Many tasks from memory, solutions as JSON, and the version."""

import json
import sys

import pytest

import kernel
from harness import ROOT, guess, mirror_task, wait_until
from kernel.report.results import LoadedTask

PREAMBLE = f"""
import sys; sys.path.append({str(ROOT / "tests")!r})
import kernel, pathlib
from harness import mirror_task
def tasks(*ids): return {{id: mirror_task(id) for id in ids}}
"""


def run_python(space, text):
    return space.run(PREAMBLE + text, command=(sys.executable, "-c"))


def test_solutions_come_as_they_finish_and_a_failure_costs_only_its_task(space):
    said = run_python(
        space,
        """
for solution in kernel.solve_many(tasks("wait", "raise", "good"), seconds=100, jobs=2):
    print(solution.to_json())
    if solution.task.id == "good":
        pathlib.Path("calls.released").touch()
""",
    )
    failed, good, waited = (kernel.TaskSolution.from_json(line) for line in said.splitlines()[:3])
    assert (failed.stopped, failed.guesses) == ("failed", ((),)) and "task raise failed: ValueError: a bug" in said
    [[best]] = good.guesses
    assert best.grid.tolist() == good.task.answers[0].tolist() == mirror_task("good")["test"][0]["output"]
    assert waited.task.id == "wait" and waited.error is None and not space.living_workers()


@pytest.mark.parametrize("leaving", ["solutions.close()", "del solutions", ""])
def test_leaving_early_ends_the_workers(space, leaving):
    start = "solutions = kernel.solve_many(tasks('good', 'wait', 'wait-2'), seconds=1000, jobs=1)"
    assert run_python(space, f"{start}; print(next(solutions).task.id); {leaving}") == "good\n"
    wait_until(lambda: not space.living_workers())
    assert "wait-2" not in space.searched()


def test_tasks_in_a_list_go_by_their_own_id_or_their_position(space):
    space.tasks("a")
    solutions = "kernel.solve_many([*kernel.load('tasks').values(), mirror_task('b')], jobs=1)"
    assert run_python(space, f"print([each.task.id for each in {solutions}])") == "['a', '1']\n"
    assert list(kernel.solve_many([])) == []


@pytest.mark.parametrize(
    ("tasks", "message"),
    [({"a": mirror_task("a"), "b": {}}, 'task b: "train" must'), (mirror_task("a"), "a list of"), ("x", "a list of")],
)
def test_a_bad_task_is_named_before_any_search(tasks, message):
    with pytest.raises(ValueError, match=message):
        kernel.solve_many(tasks)


SOLUTION = kernel.TaskSolution(((guess([[1, 2]], "crop", 0.25),),), "solved", 0.5, 7, LoadedTask.of(mirror_task("a")))


def test_a_solution_turns_into_json_and_back():
    back = kernel.TaskSolution.from_json(SOLUTION.to_json())
    assert repr(back) == repr(SOLUTION) and back.task.fingerprint == SOLUTION.task.fingerprint
    assert back._repr_html_() == SOLUTION._repr_html_()


@pytest.mark.parametrize("change", [{"format": 2}, {"guesses": []}, {"guesses": [[{}]]}, {"task": 3}, {"seconds": []}])
def test_other_json_is_refused(change):
    with pytest.raises(ValueError, match="not a solution"):
        kernel.TaskSolution.from_json(json.dumps(json.loads(SOLUTION.to_json()) | change))


def test_the_command_the_package_and_the_citation_have_one_version(space):
    assert space.run("--version") == f"arc-evolve {kernel.__version__}\n"
    assert f"\nversion: {kernel.__version__}\n" in (ROOT / "CITATION.cff").read_text()
