"""The commands with the real search, on a few training tasks."""

import json

import numpy as np
import pytest

from harness import whole_submission
from kernel.dsl.program import parse
from kernel.files.sources import Selection, load_tasks
from kernel.files.tasks import task_document
from kernel.pipeline.attempt import padded
from kernel.solver.settings import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_a_count_of_evaluations_repeats_for_any_number_of_jobs_and_any_order(real_space, method):
    tasks = list(load_tasks("arc1-train", Selection(every=100)).tasks.values())
    results = []
    for jobs, ids in [(1, "abcd"), (2, "dcba")]:
        real_space.write("tasks.json", {id: task_document(task) for id, task in zip(ids, tasks, strict=True)})
        real_space.run("solve", "tasks.json", "--method", method, "--evaluations", 2000, "--jobs", jobs, "--out", ids)
        rows = whole_submission(real_space.path / ids)
        results.append({(ids.index(row[0]), row[1:]): guesses for row, guesses in rows.items()})
        lines = map(json.loads, (real_space.path / ids / "results.jsonl").read_text().splitlines())
        assert any(not line["guesses"][0][0]["fallback"] for line in lines)
    assert results[0] == results[1]


def test_grammar_prints_bnf(real_space):
    assert real_space.run("grammar").count("::=") >= 4


def test_the_program_of_a_fallback_gives_its_grid():
    test = np.array([[1, 2]], dtype=np.uint8)
    for guess in padded((), test):
        assert np.array_equal(parse(guess.program)(test), guess.grid)
