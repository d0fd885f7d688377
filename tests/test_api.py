"""Many tasks from memory, solutions as JSON, judging a program, and the version."""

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


TASK = {
    "train": [{"input": [[1, 2, 1]], "output": [[1, 2, 1]]}, {"input": [[1, 2], [3, 3]], "output": [[2, 1], [3, 3]]}],
    "test": [{"input": [[4, 0, 3]]}],
}


def test_judge_gives_the_wrong_cells_and_prefers_the_program_that_fits():
    right, near = kernel.judge(kernel.parse("turn(flip_x)"), TASK), kernel.judge("input", TASK)
    assert (right.loss, right.wrong, right.results[2].tolist()) == (0, ([], []), [[3, 0, 4]])
    assert (near.loss, near.wrong) == (0.25, ([], [(0, 0), (0, 1)]))
    assert right.bits < near.bits and right.confidence > near.confidence
    assert "Training pair 2: 2x2: 2 wrong" in repr(near) and "2x2: 2 wrong" in near._repr_html_()
    assert repr(kernel.judge("x = input; x | turn(flip_x) | at_origin", TASK)) == repr(right)


def test_judge_says_where_a_program_is_undefined_or_of_the_wrong_size():
    found = kernel.judge("keep(red) | crop", TASK)
    assert found.loss > 1 and found.confidence == 0 and found.results[2] is None and len(found.wrong[1]) == 4
    assert "wrong size; the output is 2x2" in found.notes[1] and "crop(keep(input, red))" in found.notes[2]
    assert "undefined" in found._repr_html_()


def test_judge_never_reads_a_test_output():
    answered = TASK | {"test": [TASK["test"][0] | {"output": [[9]]}]}
    assert kernel.judge("turn(flip_x)", answered)._repr_html_() == kernel.judge("turn(flip_x)", TASK)._repr_html_()


def test_the_command_the_package_and_the_citation_have_one_version(space):
    assert space.run("--version") == f"arc-evolve {kernel.__version__}\n"
    assert f"\nversion: {kernel.__version__}\n" in (ROOT / "CITATION.cff").read_text()
