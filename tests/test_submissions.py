"""Other solvers' submissions: a fault is named, and costs only its own entry."""

import re

import pytest

from harness import mirror_task

[A], [B0, B1] = ([pair["output"] for pair in mirror_task(id, tests)["test"]] for id, tests in [("a", 1), ("b", 2)])


def entry(grid, first=1):
    return {f"attempt_{first}": grid, f"attempt_{first + 1}": [[0]]}


def cell(grid):
    return "".join("|" + "".join(map(str, row)) for row in grid) + "|"


@pytest.fixture
def score(here):
    """The outputs that are right at the first guess, of three, and all that was said."""
    here.tasks("a")
    here.tasks("b", tests=2)

    def run(name, content=None, status=0):
        if content is not None:
            here.write(name, content)
        said = here.run("score", name, "tasks", status=status)
        return int(re.search(r"Test outputs right +(\d)/3", said)[1]), said

    return run


@pytest.mark.parametrize("bad", [None, [], "timed out", {}, entry([[1], [1, 2]])], ids=str)
def test_a_bad_entry_does_not_cost_its_neighbours(score, bad):
    right, said = score("s.json", {"a": [entry(A)], "b": [bad, entry(B1)]}, status=1)
    assert right == 2 and "task b, test input 1" in said


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(f"a_0,{cell(A)}\na_0,|1|", "only the first is read"), (f"a_0,{cell(A)},|1|", "more cells than the header")],
)
def test_a_bad_row_does_not_cost_the_file(score, rows, cause):
    right, said = score("s.csv", f"output_id,output\n{rows}\nb_0,{cell(B0)}\nb_1,{cell(B1)}\n", status=1)
    assert right == 3 and cause in said


def test_spaces_around_an_id_are_ignored(score):
    assert score("s.csv", f"output_id,output\n a_0 ,{cell(A)}\nb _0,{cell(B0)}\nb_1, {cell(B1)}\n")[0] == 3
    assert score("s.json", {" a": [entry(A)], "b ": [entry(B0), entry(B1)]})[0] == 3


def test_attempts_numbered_from_zero_get_one_line(score):
    _, said = score("s.json", {"a": [entry(A, 0)], "b": [entry(B0, 0), entry(B1, 0)]}, status=1)
    assert said.count("'attempt_0' is not read: attempts are numbered from 1") == 1


def test_tests_numbered_from_one_are_named(score):
    assert "tests are numbered from 0" in score("s.csv", f"output_id,output\na_1,{cell(A)}\n", status=1)[1]


def test_a_task_with_too_few_entries_is_named(score):
    right, said = score("s.json", {"a": [entry(A)], "b": [entry(B1)]}, status=1)
    assert right == 1 and "task b has 1 entry for 2 tests" in said


def test_a_folder_with_a_file_of_attempts_for_each_task(here, score):
    def attempt(grid, index):
        return {"attempt_1": {"answer": grid, "metadata": {"pair_index": index}}, "attempt_2": None}

    here.write("attempts/a.json", [entry(A)])
    here.write("attempts/b.json", [attempt(B1, 1), attempt(B0, 0)])
    here.write("attempts/results.json", {"score": 2})
    assert score("attempts")[0] == 3
    here.write("attempts/a.json", "[{")
    right, said = score("attempts", status=1)
    assert right == 2 and "a.json: not valid JSON" in said


def test_the_folder_of_a_run_stands_for_its_submission(here, score):
    here.write("run/submission.csv", f"output_id,output\na_0,{cell(A)}\n")
    assert score("run")[0] == 1
