"""The commands on good input."""

import json
import os
import pty
import re
import sys
from unittest.mock import patch

import arckit
import numpy as np
import pytest

from harness import mirror_task, mirrored_ids, whole_submission
from kernel import cli
from kernel.files.disguise import disguised
from kernel.files.sources import Selection, load_tasks
from kernel.files.submission import csv_text


def test_solve_writes_both_submissions_the_results_and_the_score(space):
    space.tasks("00576224", "12e34567", "a, b_c 과제")
    space.tasks("two", tests=2)
    said = space.run("solve", "tasks", "--jobs", 2)
    assert set(whole_submission(space.out)) == {"00576224_0", "12e34567_0", "a, b_c 과제_0", "two_0", "two_1"}
    assert len(mirrored_ids(space.out)) == 4
    assert "5/5 100.00%" in said and "Fallback guesses: 10 of 15" in said and "Round 1: 4/4 tasks" in said
    [line] = [line for line in space.journal() if line["id"] == "12e34567"]
    assert (line["format"], line["stopped"], line["budget"]) == (1, "solved", 2.0)
    assert [(guess["program"], guess["loss"], guess["fallback"]) for guess in line["guesses"][0]] == [
        ("fliplr", 0.0, False),
        ("input", None, True),
        ("[[0]]", None, True),
    ]
    for name in ("submission.csv", "submission.json"):
        assert "5/5 100.00%" in space.run("score", space.out / name, "tasks")


def test_invalid_and_repeated_guesses_give_way_and_a_task_under_two_ids_is_searched_once(space):
    space.tasks("invalid")
    space.write("tasks/twin.json", mirror_task("invalid"))
    space.run("solve", "tasks")
    assert mirrored_ids(space.out) == {"invalid"} and space.searched() == ["invalid"]
    assert whole_submission(space.out)["twin_0"] == whole_submission(space.out)["invalid_0"]
    programs = {line["id"]: [guess["program"] for guess in line["guesses"][0]] for line in space.journal()}
    assert programs == {id: ["fliplr", "input", "[[0]]"] for id in ("invalid", "twin")}


def test_a_terminal_gets_a_progress_bar(space):
    space.tasks("a")
    ours, theirs = pty.openpty()
    space.env |= {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    assert space.start("solve", "tasks", stderr=theirs).wait() == 0
    os.close(theirs)
    assert b"100%|" in os.read(ours, 10_000)
    os.close(ours)


def test_score_gives_three_metrics_and_counts_a_missing_task_as_wrong(space):
    space.tasks("half", tests=2)
    space.tasks("late", "missing")
    half, late = (mirror_task(id)["test"][0]["output"] for id in ("half", "late"))
    wrong = {"attempt_1": [[0]], "attempt_2": [[0]]}
    space.write("s.json", {"half": [wrong | {"attempt_1": half}, wrong], "late": [wrong | {"attempt_2": late}]})
    said = " ".join(space.run("score", "s.json", "tasks").split())
    assert "Test outputs right 1/4 25.00% 2/4 50.00% 2/4 50.00%" in said
    assert "Mean share of a task 16.67% 50.00% 50.00%" in said
    assert "(ACC) 0/3 0.00% 1/3 33.33% 1/3 33.33%" in said
    assert "1 of 4 test outputs are missing" in said


def test_arckit_reads_our_csv_and_agrees_with_score(space):
    tasks, random = load_tasks("arc1-train"), np.random.default_rng(0)
    submission = {
        (id, index): tuple(answer if random.random() < 0.3 else tasks.tasks[id].tests[index] for _ in range(3))
        for id, answers in tasks.answers.items()
        for index, answer in enumerate(answers)
    }
    path = space.write("submission.csv", csv_text(submission))
    training, _ = arckit.load_data("arcagi1")
    theirs = [training.score_submission(path, topn=guesses) for guesses in (1, 2, 3)]
    assert 0 < theirs[0] < theirs[1] < theirs[2] < 400
    assert list(map(int, re.findall(r"(\d+)/400", space.run("score", path, "arc1-train")))) == theirs


@pytest.mark.parametrize("layout", ["2020", "2024"])
def test_data_writes_a_competition_that_solve_finds(space, layout):
    options = ("--layout", layout, "--every", 100)
    space.run("data", "arc1-train", *options)
    expected, found = load_tasks("arc1-train", Selection(every=100)), load_tasks(space.path / "input")
    assert {id: task.fingerprint for id, task in found.tasks.items()} == {
        id: task.fingerprint for id, task in expected.tasks.items()
    }
    assert all(np.array_equal(found.answers[id][0], expected.answers[id][0]) for id in expected.tasks)
    assert "Tasks: 4 in all" in space.run("solve")
    assert "holds other data" in space.run("data", "arc1-train", *options, "--hidden", status=2)


@pytest.mark.parametrize("layout", ["2020", "2024"])
def test_data_takes_any_source(here, layout):
    here.write("mine.json", [{"id": id, **mirror_task(id)} for id in "ab"])
    here.run("data", "mine.json", "--layout", layout)
    found = load_tasks(here.path / "input")
    assert found.answers["b"][0].tolist() == mirror_task("b")["test"][0]["output"]
    assert set(found.tasks) == {"a", "b"} and not found.problems


def test_data_makes_no_path_of_an_id(here):
    here.write("mine.json", {"../../../a": mirror_task("a")})
    assert "cannot be the name of a task file" in here.run("data", "mine.json", status=2)
    assert [path.name for path in here.path.iterdir()] == ["mine.json"]


def test_compare_counts_gains_and_losses_and_lists_ids_only_on_request(space):
    ids = ("kept", "lost", "won1", "won2")
    space.tasks(*ids)
    right = {id: [{"attempt_1": mirror_task(id)["test"][0]["output"], "attempt_2": [[0]]}] for id in ids}
    space.write("a.json", {id: right[id] for id in ("kept", "lost")})
    space.write("b.json", {id: right[id] for id in ("kept", "won1", "won2")})
    said = " ".join(space.run("compare", "a.json", "b.json", "tasks").split())
    assert "A 2 B 3 both 1 either 4 B gains 2 B loses 1" in said and "won1" not in said
    said = " ".join(space.run("compare", "a.json", "b.json", "tasks", "--ids").split())
    assert "B gains 2 won1_0 won2_0 B loses 1 lost_0" in said


def test_benchmark_measures_cpu_time_names_no_task_and_never_resumes(space):
    space.tasks("hard-a", "hard-b", "hard-c", "raise-d")
    arguments = ("tasks", "--every", 2, "--offset", 1, "--seconds-per-task", 0.3, "--without", "views")
    for _ in range(2):
        said = space.run("benchmark", *arguments, "--out", "kept", status=1)
    assert sorted(space.searched()) == ["hard-b", "hard-b", "raise-d", "raise-d"]
    assert space.events("search")[0]["without"] == ["views"]
    mean, most = map(float, re.search(r"mean (\S+) s, maximum (\S+) s", said).groups())
    assert mean >= 0.13 and most >= 0.3
    assert int(re.search(r"(\d+) MiB", said)[1]) > 10
    assert "1/2 50.00%" in said and "1 failed: ValueError: a bug" in said and "-b" not in said and "-d" not in said


def test_a_disguise_transposes_and_recolours_all_of_a_task_alike(space):
    space.tasks("a")
    tasks = load_tasks(space.path / "tasks")
    first, again, other = (disguised(tasks, seed) for seed in (0, 0, 1))
    assert first.tasks["a"].fingerprint == again.tasks["a"].fingerprint != other.tasks["a"].fingerprint
    assert np.array_equal(first.answers["a"][0], np.flipud(first.tasks["a"].tests[0]))
    assert np.array_equal(first.tasks["a"].train[0].input.T == 0, tasks.tasks["a"].train[0].input == 0)
    assert "0/1 0.00%" in space.run("benchmark", "tasks", "--disguise")  # The stand-in mirrors the other way.


@pytest.mark.parametrize("arguments", [["--help"], ["score", "s.json", "tasks"], ["show", "tasks"]])
def test_help_score_and_show_import_no_numba(space, arguments):
    space.tasks("a")
    space.write("s.json", json.dumps({}))
    imports = space.run(*arguments, command=(sys.executable, "-X", "importtime", "-m", "kernel"))
    assert "kernel.cli" in imports and "numba" not in imports


TIMES = {"9h": 32400, "30m": 1800, "20s": 20, "1h30m": 5400, ".5": 0.5, "1e-3": 0.001, "10min": 600, "2 hours": 7200}


@pytest.mark.parametrize(("text", "seconds"), TIMES.items())
def test_durations(text, seconds):
    assert cli.duration(text) == seconds


@pytest.mark.parametrize("text", ["1:30", "500ms", "1,5h"])
def test_a_time_in_another_form_is_told_the_forms(text, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["solve", "--time-limit", text])
    assert "such as 9h, 1h30m, 10min, 20s or 0.5" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("hungry", "line"),
    [("json.loads", "tasks/a.json: cannot read: out of memory"), ("kernel.commands.show.draw", "out of memory")],
)
def test_running_out_of_memory_gets_one_line(here, hungry, line):
    here.tasks("a")
    with patch(hungry, side_effect=MemoryError):
        assert here.run("show", "tasks/a.json", status=2) == f"arc-evolve: {line}\n"


@pytest.mark.parametrize(
    "option", ["--time-limit=soon", "--time-limit=0s", "--seconds-per-task=nan", "--jobs=0", "--seed=-1", "--method=x"]
)
def test_a_bad_option_gets_one_line(option, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(["solve", option])
    [line] = capsys.readouterr().err.splitlines()
    assert option.split("=")[0] in line
