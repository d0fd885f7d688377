"""The shapes in which sets of tasks come: folders, lists, JSON Lines and gzip."""

import gzip
import json

import pytest

from harness import mirror_task
from kernel.errors import UserError
from kernel.files.sources import load_tasks

BY_ID = {id: mirror_task(id) for id in "ab"}
LISTED = [{"id": id, **task} for id, task in BY_ID.items()]
LINES = "".join(json.dumps(task) + "\r\n\r\n" for task in LISTED)


def answers(found):
    return {id: grids[0].tolist() for id, grids in found.answers.items()}


def expected(ids):
    return {id: mirror_task(id)["test"][0]["output"] for id in ids}


def test_a_folder_is_read_at_any_depth(space):
    for id, folder in {"a": "set", "b": "set/left", "c": "set/right/deep", "hidden": "set/.ipynb_checkpoints"}.items():
        space.tasks(id, folder=folder)
    space.write("set/run/submission.json", {})
    space.write("set/run/results.jsonl", "{}")
    (space.path / "set/left/up").symlink_to("..")
    found = load_tasks(space.path / "set")
    assert answers(found) == expected("abc") and not found.problems


def test_one_id_in_two_folders_names_both(space):
    space.tasks("a", folder="set/left")
    space.write("set/right/a.json", mirror_task("other"))
    found = load_tasks(space.path / "set")
    [(_, problem)] = found.problems
    assert "right/a.json" in problem and "left/a.json has the same id" in problem
    assert answers(found) == expected("a")


def test_folders_of_splits_are_named_and_not_mixed(space):
    space.tasks("a", folder="set/data/training")
    space.tasks("b", folder="set/data/evaluation")
    with pytest.raises(UserError, match=r"name one of .*data/evaluation, .*data/training"):
        load_tasks(space.path / "set")
    assert answers(load_tasks(space.path / "set/data/training")) == expected("a")


def test_a_subfolder_named_test_does_not_hide_the_others_in_silence(space):
    space.tasks("a", folder="set/test")
    space.tasks("b", folder="set/train")
    [(_, problem)] = load_tasks(space.path / "set").problems
    assert "without files such as" in problem and "train/b.json" in problem


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("set.jsonl", LINES),
        ("set.jsonl.gz", LINES),
        ("set.json", json.dumps(LISTED)),
        ("set.json", json.dumps({"version": 2, "tasks": LISTED})),
        ("set.json", json.dumps({"train": BY_ID})),
        ("set.json.gz", json.dumps(BY_ID)),
    ],
    ids=["lines", "gzip lines", "list", "under a key", "one split", "gzip"],
)
def test_a_file_of_many_tasks_is_read_alone_and_in_a_folder(tmp_path, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    for source in (tmp_path / name, tmp_path):
        found = load_tasks(source)
        assert answers(found) == expected("ab") and not found.problems


def test_a_bad_line_costs_only_itself_and_a_task_without_an_id_is_named_by_its_line(space):
    found = load_tasks(space.write("set.jsonl", "\n".join([json.dumps(LISTED[0]), "{", json.dumps(BY_ID["b"])])))
    [(_, problem)] = found.problems
    assert list(found.tasks) == ["a", "set-3"] and "set.jsonl, line 2: not valid JSON" in problem


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("set.json", json.dumps({"train": BY_ID, "eval": LISTED}).encode(), r"grouped by split \(train, eval\)"),
        ("set.jsonl", json.dumps(LISTED, indent=1).encode(), "JSON Lines has a whole object"),
        ("set.zip", b"PK\x03\x04\xff", "an archive: unpack it"),
        ("set.tar.gz", gzip.compress(b"\xff"), "an archive: unpack it"),
        ("set.json.gz", gzip.compress(json.dumps(BY_ID).encode())[:-20], "the gzip file is damaged"),
        ("set.json.gz", b"{}", "Not a gzipped file"),
    ],
    ids=["splits", "list as lines", "zip", "tar", "cut gzip", "no gzip"],
)
def test_a_file_that_is_not_read_gets_the_real_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=cause):
        load_tasks(tmp_path / name)
