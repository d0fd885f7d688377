"""`merge` and `usage`, on journals written by hand."""

from dataclasses import replace

import pytest

from harness import guess, mirror_task, store_run, whole_submission
from kernel.pipeline.journal import append_to_journal, read_journal
from kernel.pipeline.stored import read_run


def attempts(*colours):
    return {f"attempt_{rank}": [[colour]] for rank, colour in enumerate(colours, 1)}


def colours(folder):
    return {row: [grid[0][0] for grid in grids] for row, grids in whole_submission(folder).items()}


def test_merge_puts_our_confident_guesses_first_then_theirs_then_our_others(here):
    sure, unsure = guess([[5]]), guess([[6]], confidence=0.1)
    ours = {"sure": [sure, unsure], "unsure": [unsure], "agreed": [sure, unsure], "only-ours": [unsure]}
    store_run(here.path / "run", {id: (mirror_task(id), guesses) for id, guesses in ours.items()})
    here.write("run/submission.csv", "output_id,output\nunsearched_0,|3| |0| |1|\n")
    theirs = {"sure": [attempts(7, 8)], "unsure": [attempts(7, 8)], "agreed": [attempts(5, 5)]}
    here.write("theirs.json", theirs | {"only-theirs": [attempts(7, 8), attempts(9, 9)]})
    assert "for 2 of 7 test inputs" in here.run("merge", "run", "theirs.json")
    assert colours(here.path / "merged") == {
        "sure_0": [5, 7, 8],
        "unsure_0": [7, 8, 6],
        "agreed_0": [5, 6, 1],
        "only-ours_0": [6, 1, 0],
        "unsearched_0": [3, 0, 1],
        "only-theirs_0": [7, 8, 0],
        "only-theirs_1": [9, 0, 1],
    }
    here.run("merge", "run/submission.csv", "theirs.json", "--confidence", 1)
    assert colours(here.path / "merged")["sure_0"] == [7, 8, 5]


def test_merge_skips_a_bad_guess_fills_a_missing_row_and_keeps_the_file_that_it_replaces(here):
    store_run(here.path / "run", {"a": (mirror_task("a"), [guess([[5]])])})
    text = "output_id,output\na_0,|12|3| |7|\nb_1,|8|\n"
    here.write("submission.csv", text)
    assert "ragged rows" in here.run("merge", "run", "submission.csv", "--out", ".", status=1)
    assert colours(here.path) == {"a_0": [5, 7, 1], "b_0": [0, 1, 2], "b_1": [8, 0, 1]}
    assert (here.path / "earlier/001/submission.csv").read_text() == text


@pytest.mark.parametrize("placeholder", [[[0]], [[0, 0], [0, 0]], [[7, 7], [7, 7]]], ids=str)
def test_merge_loses_no_guess_to_a_placeholder(here, placeholder):
    unsure = [guess([[colour]], confidence=0.1) for colour in (4, 5, 6)]
    store_run(here.path / "run", {id: (mirror_task(id), unsure) for id in "abcd"})
    theirs = {id: [{"attempt_1": placeholder, "attempt_2": placeholder}] for id in "abc"}
    here.write("theirs.json", theirs | {"d": [{"attempt_1": placeholder, "attempt_2": [[8]]}]})
    assert "Put last: 7 guesses" in here.run("merge", "run", "theirs.json")
    assert colours(here.path / "merged") == {"a_0": [4, 5, 6], "b_0": [4, 5, 6], "c_0": [4, 5, 6], "d_0": [8, 4, 5]}


def test_merge_takes_a_recurring_guess_of_the_expected_size_for_an_answer(here):
    store_run(here.path / "run", {id: (mirror_task(id), [guess([[4]], confidence=0.1)]) for id in "abc"})
    here.write("theirs.json", {id: [attempts(8, 8)] for id in "abc"})
    here.run("merge", "run", "theirs.json")
    assert colours(here.path / "merged")["a_0"][:2] == [8, 4]


def test_merge_puts_a_copy_of_the_test_input_last(space):
    space.tasks("a")
    space.run("solve", "tasks")
    [test] = mirror_task("a")["test"]
    space.write("theirs.json", {"a": [{"attempt_1": test["input"], "attempt_2": test["input"]}]})
    space.run("merge", space.out, "theirs.json", "--confidence", 1)
    assert whole_submission(space.path / "merged")["a_0"][0] == test["output"]


def test_merge_says_when_the_file_shares_no_id_with_the_run(here):
    store_run(here.path / "run", {"a": (mirror_task("a"), [])})
    here.write("theirs.json", {"a.json": [attempts(1, 2)]})
    said = here.run("merge", "run", "theirs.json", status=1)
    assert "shares no task id with the run: it has ids such as 'a.json', the run 'a'" in said


def test_merge_writes_a_spaced_id_once_and_no_row_beyond_the_tests_of_a_task(here):
    store_run(here.path / "run", {"a": (mirror_task("a"), [guess([[5]])])})
    here.write("theirs.csv", "output_id,output\n a_0 ,|7| |8|\na_1,|9|\n")
    assert "task a has 2 entries for 1 test" in here.run("merge", "run", "theirs.csv", status=1)
    assert colours(here.path / "merged") == {"a_0": [5, 7, 8]}


def test_a_journal_as_the_first_version_wrote_it_opens_whole(here):
    guesses = ",".join(
        f'{{"program":"input","loss":0.0,"bits":9,"confidence":0.75,"fallback":false,"grid":[[{colour}]]}}'
        for colour in (4, 5, 6)
    )
    here.write(
        "run/results.jsonl",
        '{"format":1,"id":"a","stopped":"solved","error":null,"seconds":0.5,"evaluations":7,"round":0,"budget":2.0,'
        f'"seed":0,"fingerprint":"f","settings":{{"method":"full"}},"solver":"s","guesses":[[{guesses}]]}}\n',
    )
    here.write("theirs.json", {"a": [attempts(7, 8)]})
    here.run("merge", "run", "theirs.json")
    assert colours(here.path / "merged") == {"a_0": [4, 5, 6]}


def test_merge_leaves_out_an_id_that_is_not_text(here):
    store_run(here.path / "run", {"a": (mirror_task("a"), [])})
    here.write("theirs.json", {"\ud800": [attempts(1, 2)]})
    assert "cannot be a task's id" in here.run("merge", "run", "theirs.json", status=1)
    assert set(colours(here.path / "merged")) == {"a_0"}


def test_merge_names_an_input_that_is_missing(here):
    here.write("theirs.json", {"a": [attempts(1, 2)]})
    [line] = here.run("merge", "gone", "theirs.json", status=2).splitlines()
    assert "gone" in line and not (here.path / "merged").exists()


def test_merge_takes_any_number_of_runs_and_submissions_and_its_own_output(here):
    store_run(here.path / "one", {"a": (mirror_task("a"), [guess([[4]], confidence=0.6)])})
    store_run(here.path / "two", {id: (mirror_task(id), [guess([[5]], confidence=0.8)]) for id in "ac"})
    here.write("x.json", {"a": [attempts(6, 7)], "b": [attempts(6, 7)]})
    here.write("y.json", {"a": [attempts(8, 7)], "b": [attempts(8, 7)]})
    here.run("merge", "x.json", "one", "y.json", "two")
    assert colours(here.path / "merged") == {"a_0": [5, 4, 7], "b_0": [7, 6, 8], "c_0": [5, 1, 0]}
    here.write("z.json", {"b": [attempts(9, 8)]})
    here.run("merge", "merged", "z.json")
    assert colours(here.path / "merged") == {"a_0": [5, 4, 7], "b_0": [8, 7, 9], "c_0": [5, 1, 0]}


def test_a_merge_that_replaced_a_runs_submission_is_not_taken_for_the_run(here):
    store_run(here.path / "run", {"a": (mirror_task("a"), [guess([[4]], confidence=0.1)])})
    here.write("x.json", {"a": [attempts(6, 7)]})
    here.run("merge", "run", "x.json", "--out", "run")
    here.run("merge", "run/submission.csv", here.write("y.json", {"a": [attempts(8, 9)]}))
    assert colours(here.path / "merged") == {"a_0": [6, 8, 7]}


def test_a_task_keeps_its_best_round_and_the_time_up_to_it(tmp_path):
    store_run(tmp_path / "run", {"a": (mirror_task("a"), [guess([[5]])])})
    journal = tmp_path / "run/results.jsonl"
    [first] = read_journal(journal)
    later = [replace(first.outcome, seconds=1.0), replace(first.outcome, stopped="failed", error="a bug")]
    append_to_journal(journal, [replace(first, round=1, outcome=outcome) for outcome in later])
    result = read_run(journal)["a"]
    assert (result.seconds, result.outcome.error) == (1.25, None)


def test_usage_counts_each_task_once_and_only_for_right_guesses(here):
    programs = {"a": "turn(flip_x) | turn(unturned)", "b": "x = turn(input, flip_x); crop(x)"}
    run = {id: (mirror_task(id), [guess(mirror_task(id)["test"][0]["output"], text)]) for id, text in programs.items()}
    store_run(here.path / "run", run | {"c": (mirror_task("c"), [guess([[5]], "compress")])})
    here.tasks(*"abc")
    said = here.run("usage", "run", "tasks")
    counts = dict(line.split() for line in said.splitlines()[1:] if line)
    assert said.startswith("Of 2 tasks")
    assert counts.items() >= {"turn": "2", "crop": "1", "let": "1", "compress": "0", "paint": "0"}.items()


def test_a_run_of_other_tasks_is_refused(here):
    store_run(here.path / "run", {"a": (mirror_task("other"), [])})
    here.tasks("a")
    assert "holds none of these tasks" in here.run("usage", "run", "tasks", status=2)
