"""Task files and submissions as people bring them."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from harness import mirror_task, mirrored_ids, whole_submission
from kernel.errors import UserError
from kernel.files.disk import MAX_FILE_MIB
from kernel.files.entries import read_submission
from kernel.files.sources import Selection, load_tasks
from kernel.files.submission import csv_text, json_text
from kernel.files.tasks import TaskSet, parse_task, task_document
from kernel.task import MAX_PAIRS, MAX_TESTS, Pair, Task

TASK = mirror_task("a")
FINGERPRINT = parse_task(TASK).fingerprint

grids = arrays(np.uint8, st.tuples(st.integers(1, 5), st.integers(1, 5)), elements=st.integers(0, 9))
ids = st.text(st.sampled_from("0e1_,;\t\"' =@-|과") | st.characters(exclude_categories=("Cc", "Cs")), min_size=1)
documents = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 10) | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["train", "test", "input", "output"]), inner),
)


def with_input(rows):
    return {"train": [{"input": rows, "output": [[1]]}], "test": [{"input": [[1]]}, {"input": [[2]]}]}


def as_lists(submission):
    return {row: [grid.tolist() for grid in guesses] for row, guesses in submission.items()}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@given(
    train=st.lists(st.builds(Pair, grids, grids), min_size=1, max_size=3),
    tests=st.lists(st.builds(Pair, grids, grids), min_size=1, max_size=3),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]),
    newline=st.sampled_from(["\n", "\r\n"]),
    sort_keys=st.booleans(),
)
def test_a_task_reads_back_however_it_was_saved(scratch, train, tests, encoding, newline, sort_keys):
    inputs, outputs = zip(*tests, strict=True)
    task = Task("t", tuple(train), inputs)
    text = json.dumps(
        {"name": "과제", **task_document(task, outputs)}, indent=1, sort_keys=sort_keys, ensure_ascii=False
    )
    (scratch / "t.json").write_text(text, encoding=encoding, newline=newline)
    found = load_tasks(scratch / "t.json")
    assert found.tasks["t"].fingerprint == task.fingerprint and not found.problems
    assert all(map(np.array_equal, found.answers["t"], outputs))


@given(documents | st.builds(with_input, documents))
def test_any_json_is_a_task_or_a_named_problem(document):
    found = TaskSet()
    found.add("t", document, "file")
    assert found.rows["t"] >= 1
    assert "t" in found.tasks or found.problems[0][1].startswith("file: task t: ")


@given(st.dictionaries(ids, st.lists(st.tuples(grids, grids, grids), min_size=1, max_size=2), min_size=1, max_size=3))
def test_a_submission_reads_back_in_both_formats(scratch, tasks):
    submission = {(id, index): guesses for id, tests in tasks.items() for index, guesses in enumerate(tests)}
    for name, text, kept in [("s.csv", csv_text(submission), 3), ("s.json", json_text(submission), 2)]:
        (scratch / name).write_bytes(text.encode())
        found, problems = read_submission(scratch / name)
        assert as_lists(found) == {row: guesses[:kept] for row, guesses in as_lists(submission).items()}
        assert not problems


BAD_TASKS = [
    (with_input([[1, 2], [3]]), "training pair 1, input: ragged rows: row 2 has length 1"),
    (with_input([[1, 10]]), "row 1, column 2 holds 10, not a colour"),
    (with_input([[-1]]), "holds -1"),
    (with_input([[256]]), "holds 256"),
    (with_input([[1.5]]), "holds 1.5"),
    (with_input([[True]]), "holds true"),
    (with_input([["1"]]), "holds '1'"),
    (with_input([[[1]]]), "holds [1]"),
    (with_input([[]]), "the grid is empty"),
    (with_input([1]), "a list of rows"),
    (with_input([[0] * 65]), "1 by 65, over the limit of 64"),
    (TASK["train"], "a bare list"),
    ({"train": TASK["train"]}, '"test" must be a list'),
    (TASK | {"train": []}, '"train" must be a list of one or more'),
    (TASK | {"train": [{"input": [[1]]}]}, 'training pair 1 has no "output"'),
    (TASK | {"train": TASK["train"] * MAX_PAIRS}, f"over the limit of {MAX_PAIRS}"),
    (TASK | {"test": TASK["train"] * MAX_TESTS}, f"over the limit of {MAX_TESTS}"),
]


@pytest.mark.parametrize(("document", "cause"), BAD_TASKS, ids=[cause for _, cause in BAD_TASKS])
def test_a_bad_task_is_named_with_its_file_and_cause(space, document, cause):
    found = load_tasks(space.write("x_challenges.json", {"bad": document, "good": TASK}))
    [(id, problem)] = found.problems
    assert id == "bad" and "x_challenges.json: task bad: " in problem and cause in problem
    assert set(found.tasks) == {"good"} and set(found.rows) == {"bad", "good"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b'{"train": [[}', "not valid JSON: .* line 1 column 13"),
        (b"```json\n{}\n```", "not valid JSON: .* near '```json"),
        (b"{}\n{}\n", "must be named ..jsonl"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"a": {}, "a": {}}', "the key 'a' appears twice"),
        (b'{"name": "caf\xe9"}', "save the file as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_refused(tmp_path, data, cause):
    (tmp_path / "t.json").write_bytes(data)
    with pytest.raises(UserError, match=f"t.json: .*{cause}"):
        load_tasks(tmp_path / "t.json")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "t.json").open("wb") as file:
        file.truncate(MAX_FILE_MIB * 2**20 + 1)
    with pytest.raises(UserError, match="over the limit"):
        load_tasks(tmp_path / "t.json")


def test_bad_files_among_good_ones_are_named_and_still_get_their_rows(space):
    space.tasks("good", "=1+1")
    space.write("tasks/large.json", {"train": [{"input": [[1] * 64] * 64, "output": [[1]]}], "test": TASK["test"]})
    space.write("tasks/ragged.json", with_input([[1, 2], [3]]))
    space.write("tasks/broken.json", '{"train": [[}')
    space.write("tasks/line\nbreak.json", TASK)
    said = space.run("solve", "tasks", status=1)
    assert set(whole_submission(space.out)) == {"good_0", "'=1+1_0", "large_0", "ragged_0", "ragged_1", "broken_0"}
    assert mirrored_ids(space.out) == {"good"} and sorted(space.searched()) == ["=1+1", "good", "large"]
    named = [line.split(": ")[1] for line in said.splitlines() if line.startswith("arc-evolve: ")]
    assert named == [f"tasks/{id}.json" for id in ("=1+1", "broken", "line\\nbreak", "ragged")]
    assert "2 unreadable" in said
    assert "3/3 100.00%" in space.run("score", "submission/submission.csv", "tasks", status=1)


def test_a_source_with_no_readable_task_leaves_an_earlier_run_alone(space):
    space.write("submission/submission.csv", "earlier")
    space.write("list.json", TASK["train"])
    for source, cause in [("list.json", "a bare list"), ("nowhere", "no such file"), ("submission", "no task files")]:
        [line] = space.run("solve", source, status=2).splitlines()
        assert source in line and cause in line
    assert [path.name for path in space.out.iterdir()] == ["submission.csv"]


def test_solutions_are_read_from_beside_the_challenges_and_kept_from_the_task(space):
    space.write("x_solutions.json", {"a": [[[7]]], "b": []})
    found = load_tasks(space.write("x_challenges.json", {id: mirror_task(id, answers=False) for id in "abc"}))
    assert {id: grids[0].tolist() for id, grids in found.answers.items()} == {"a": [[7]]}
    assert found.tasks["a"].fingerprint == FINGERPRINT and set(found.tasks) == set("abc")
    assert [id for id, _ in found.problems] == ["b"]


def test_every_id_of_the_sample_submission_gets_its_rows(space):
    space.tasks("a", folder="input/test")
    space.write("input/test/broken.json", "{")
    rows = ["a_0", "broken_0", "broken_1", "only_in_sample_0"]
    space.write("input/sample_submission.csv", "output_id,output\n" + "".join(f"{row},|0| |0| |0| \n" for row in rows))
    assert "task only_in_sample: it is not among the test tasks" in space.run("solve", status=1)
    assert list(whole_submission(space.out)) == rows


def test_tasks_are_chosen_by_id_or_by_stride(space):
    space.tasks("a", "b", "c", "d", "e")
    assert list(load_tasks(space.path / "tasks", Selection(every=2, offset=1)).tasks) == ["b", "d"]
    assert list(load_tasks(space.path / "tasks", Selection(ids=("e", "a"))).tasks) == ["a", "e"]
    with pytest.raises(UserError, match="no task has the id f"):
        load_tasks(space.path / "tasks", Selection(ids=("f",)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("output_id,output\r\n00576224_0,|12|34| |0| \r\n12e34567_1,|5|\r\n", "utf-8-sig"),
        ("output_id;output\n12e34567_1;|5|\n00576224_0;|12|34| |0|\n;\n\n", "utf-8"),
        ("output_id\toutput\r00576224_0\t|12|34|  |0|\r12e34567_1\t|5|", "utf-16"),
        ('My run,,\n,,\n"",Output,Output_ID\n0,"|12|34| |0|","00576224_0"\n1,|5|,12e34567_1\n', "utf-8"),
    ],
)
def test_a_submission_that_has_been_through_a_spreadsheet(tmp_path, text, encoding):
    (tmp_path / "s.csv").write_bytes(text.encode(encoding))
    found, problems = read_submission(tmp_path / "s.csv")
    assert as_lists(found) == {("00576224", 0): [[[1, 2], [3, 4]], [[0]]], ("12e34567", 1): [[[5]]]}
    assert not problems


def test_an_unreadable_guess_keeps_its_place(space):
    found, problems = read_submission(space.write("s.csv", "output_id,output\na_0,|12|3| #NAME? |7|\n5.7E+11,|1|\n"))
    assert as_lists(found) == {("a", 0): [[], [], [[7]]]}
    assert all(map(str.__contains__, problems, ["guess 1: ragged", "guess 2: '#NAME?'", "'5.7E+11'"]))
    assert len(problems) == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [("id,grid\na_0,|1|\n", "no header"), ("", "no header"), ('output_id,output\na_0,"|1|\nb_0,|2|\n', "a quote")],
)
def test_a_submission_whose_rows_cannot_be_told_apart_is_refused(space, text, cause):
    with pytest.raises(UserError, match=cause):
        read_submission(space.write("s.csv", text))
