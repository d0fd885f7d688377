"""A run that version 0.1.0 stored, with `solve arc1-train --seconds-per-task 0.25`.

Its 38 tasks were picked so that their programs have 150 different primitives and forms.
"""

import shutil

from harness import ROOT, read_lines
from kernel.dsl.program import parse
from kernel.files.sources import load_tasks
from kernel.pipeline.stored import read_run

RUN = ROOT / "tests" / "run_of_0.1.0"


def test_it_opens_whole_and_its_programs_give_the_same_grids():
    tasks, results, lines = load_tasks("arc1-train").tasks, read_run(RUN), read_lines(RUN / "results.jsonl")
    assert len(results) == len(lines) == 38
    for line in lines:
        task, result = tasks[line["id"]], results[line["id"]]
        assert result.fingerprint == task.fingerprint
        for test, read, stored in zip(task.tests, result.outcome.guesses, line["guesses"], strict=True):
            grids = [guess["grid"] for guess in stored]
            assert [guess.grid.tolist() for guess in read] == grids
            assert [parse(guess.program)(test).tolist() for guess in read] == grids


def test_its_report_has_every_task(here):
    shutil.copytree(RUN, here.path / "run")
    here.run("report", "run", "arc1-train")
    page = (here.path / "run" / "report.html").read_text()
    assert all(id in page for id in read_run(RUN))
