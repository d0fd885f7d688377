"""No command loses a file in `--out` that it did not write, and none keeps needless copies of its own."""

import sys

import pytest

from harness import ROOT, guess, mirror_task, mirrored_ids, store_run

MINE = "output_id,output\na_0,|7| |8| |9|\n"
EXPERIMENT = ("experiment", "--method", "ge", "--seeds", 1)


def set_aside(folder):
    return {str(path.relative_to(folder / "earlier")): path.read_text() for path in folder.glob("earlier/*/*")}


@pytest.mark.parametrize(
    ("command", "names"),
    [
        (("solve",), ("submission.csv", "submission.json")),
        (EXPERIMENT, ("experiment.md", "experiment.csv", "experiment.png")),
    ],
    ids=["solve", "experiment"],
)
def test_a_resumed_command_sets_aside_the_files_that_were_changed_and_only_those(space, command, names):
    space.tasks("a")
    arguments = (*command, "--out", space.out, "tasks")
    space.run(*arguments)
    space.tasks("b")
    space.run(*arguments)
    assert not set_aside(space.out)
    for name in names:
        (space.out / name).write_text(MINE)
    assert "Reused 2 of 2" in space.run(*arguments)
    assert {place[4:]: text for place, text in set_aside(space.out).items()} == dict.fromkeys(names, MINE)
    assert all((space.out / name).read_bytes() != MINE.encode() for name in names)


def test_a_merge_into_the_run_outlasts_the_next_solve(space):
    space.tasks("a")
    space.run("solve", "tasks")
    space.run("merge", space.out, space.write("mine.csv", MINE), "--out", space.out)
    merged = (space.out / "submission.csv").read_text()
    assert "earlier/002" in space.run("solve", "tasks")
    assert "|7| |8|" in merged and set_aside(space.out)["002/submission.csv"] == merged


@pytest.mark.parametrize("command", ["solve", "benchmark"])
@pytest.mark.parametrize("line", ['{"mine": 1}', '{"format":1,"id":"mine"}', "my notes"])
def test_a_journal_of_the_user_without_a_newline_is_set_aside_with_its_submission(space, command, line):
    space.tasks("a")
    space.write("submission/results.jsonl", line)
    space.write("submission/submission.csv", MINE)
    space.run(command, "tasks", "--out", space.out)
    assert set_aside(space.out) == {"001/results.jsonl": line, "001/submission.csv": MINE}
    assert mirrored_ids(space.out) == {"a"}


def test_a_journal_that_has_lost_only_its_last_newline_keeps_that_search(space):
    space.tasks("a")
    space.run("solve", "tasks")
    journal = space.out / "results.jsonl"
    journal.write_text(journal.read_text().rstrip())
    space.tasks("b")
    space.run("solve", "tasks")
    assert space.searched() == [line["id"] for line in space.journal()] == ["a", "b"]


def test_report_replaces_its_own_page_and_sets_aside_any_other(here):
    here.tasks("a", "b")
    store_run(here.path / "run", {id: (mirror_task(id), [guess([[5]])]) for id in "ab"})
    here.write("site/index.html", "my page")
    here.run("report", "run", "tasks", "--out", "site/index.html")
    here.run("report", "run", "tasks", "--out", "site/index.html", "--task", "a")
    assert set_aside(here.path / "site") == {"001/index.html": "my page"}


def test_data_leaves_a_changed_task_alone(here):
    here.tasks("a")
    here.run("data", "tasks")
    [task] = here.path.glob("input/*/test/a.json")
    task.write_text("mine")
    assert "holds other data" in here.run("data", "tasks", status=2)
    assert task.read_text() == "mine"


def test_building_the_kaggle_script_again_sets_aside_edited_metadata(space):
    build = (sys.executable, ROOT / "build_kernel.py")
    space.run(command=build)
    space.write("submission/kernel-metadata.json", "mine")
    space.run("--seed", 1, command=build)
    assert set_aside(space.out) == {"001/kernel-metadata.json": "mine"}
