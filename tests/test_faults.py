"""Each fault is caused for real, through the command, and must leave a whole submission."""

import os
import resource
import signal
import time
from functools import partial

import pytest

from harness import PATIENCE, mirror_task, mirrored_ids, wait_until, whole_submission
from kernel.pipeline.stored import read_run

CAUSES = {
    "raise": "ValueError: a bug",
    "crash": "the worker died (Segmentation fault",
    "hang": "the search hung",
}


@pytest.mark.parametrize("options", [("--jobs", 1, "--evaluations", 10), ("--jobs", 2, "--seconds-per-task", 0.1)])
def test_a_fault_costs_its_own_task_only(space, options):
    good = {"a", "d", "i", "n", "once", "z"}  # The first worker to meet `once` is killed, through no fault of the task.
    space.tasks(*good, *CAUSES)
    said = space.run("solve", "tasks", *options, status=1)
    assert mirrored_ids(space.out) == good and len(whole_submission(space.out)) == 9
    for id, cause in CAUSES.items():
        assert f"task {id} failed: {cause}" in said
    assert "3 failed" in said and "3 of them in first place" in said
    assert {line["id"] for line in space.journal() if line["stopped"] == "failed"} == set(CAUSES)
    assert not space.living_workers()


def test_a_search_that_hoards_memory_costs_its_own_task_only(space):
    space.tasks("a", "memory", "z")
    said = space.run("solve", "tasks", "--jobs", 1, "--evaluations", 10**6, status=1)
    assert "task memory failed: the search passed its memory limit" in said
    assert mirrored_ids(space.out) == {"a", "z"}


def start_and_get_stuck(space, *options):
    """A run that has answered `a` and `b`, and is in the middle of `wait`."""
    space.tasks("a", "b", "wait", "z")
    process = space.start("solve", "tasks", "--jobs", 1, *options, start_new_session=True)
    wait_until(lambda: "wait" in space.searched() and len(space.journal()) == 2)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_finishes_the_files_and_says_how_to_go_on(space, number):
    process = start_and_get_stuck(space)
    os.killpg(process.pid, number)
    said = space.finish(process, 128 + number)
    assert "run the same command to go on" in said and "2 not searched" in said
    assert mirrored_ids(space.out) == {"a", "b"} and not space.living_workers()


def test_answers_reach_the_submission_while_the_run_goes_on_and_a_second_run_is_refused(space):
    process = start_and_get_stuck(space)
    wait_until(lambda: (space.out / "submission.json").read_text().count('"attempt_1":[[2,') == 2)
    assert "another run is writing here" in space.run("solve", "tasks", "--seed", 1, status=2)
    assert mirrored_ids(space.out) == {"a", "b"}
    space.release()
    space.finish(process)
    assert mirrored_ids(space.out) == {"a", "b", "wait", "z"}


def test_after_kill_9_and_a_torn_line_the_same_command_goes_on(space):
    process = start_and_get_stuck(space)
    process.kill()
    process.wait()
    journal = space.out / "results.jsonl"
    before = journal.read_text()
    journal.write_text(before + before[:100])
    (space.out / "submission.csv").unlink()

    space.env["STAND_IN_COMPILE"] = "endless"
    loads = len(space.events("load"))
    process = space.start("solve", "tasks")
    wait_until(lambda: len(space.events("load")) > loads)
    assert mirrored_ids(space.out) == {"a", "b"}  # Rebuilt from the journal, before any compile.
    process.kill()
    process.wait()

    del space.env["STAND_IN_COMPILE"]
    space.release()
    assert "Reused 2 of 4 tasks" in space.run("solve", "tasks")
    assert sorted(space.searched()) == ["a", "b", "wait", "wait", "z"]
    assert mirrored_ids(space.out) == {"a", "b", "wait", "z"}
    assert journal.read_text().startswith(before) and len(space.journal()) == 4
    assert not (space.out / "earlier").exists()


def test_a_worker_in_compiled_code_dies_with_its_parent(space):
    space.tasks("hang")
    as_on_macos = partial(signal.signal, signal.SIGIO, signal.SIG_IGN)
    process = space.start("solve", "tasks", "--seconds-per-task", 1000, preexec_fn=as_on_macos)
    wait_until(lambda: space.events("spin"))
    assert space.living_workers()
    process.kill()
    wait_until(lambda: not space.living_workers())
    assert set(whole_submission(space.out)) == {"hang_0"}


def test_the_time_limit_stops_a_compile(space):
    space.tasks("a", "b")
    space.env["STAND_IN_COMPILE"] = "endless"
    said = space.run("solve", "tasks", "--time-limit", "3s")
    assert "2 not searched" in said and "longer --time-limit" in said
    assert set(whole_submission(space.out)) == {"a_0", "b_0"} and not space.living_workers()


def test_later_rounds_go_to_open_tasks_with_new_seeds_and_keep_the_better_answer(space):
    space.tasks("easy", "fading")
    space.run("solve", "tasks", "--time-limit", "10m")  # The stand-in returns at once, so the rounds soon run out.
    calls = [call for call in space.events("search") if call["id"] == "fading"]
    assert [call["seconds"] for call in calls[:4]] == [2, 8, 32, 128]
    assert len({call["seed"] for call in calls}) == len(calls)
    assert [call["known"] for call in calls[:3]] == [[], ["fliplr"], ["fliplr"]]
    assert mirrored_ids(space.out) == {"easy", "fading"}

    assert "Reused 2 of 2" in space.run("solve", "tasks", "--time-limit", "5h")
    assert space.events("search")[len(calls) + 1]["seconds"] > calls[-1]["seconds"]
    assert space.searched().count("easy") == 1 and mirrored_ids(space.out) == {"easy", "fading"}


def test_spare_time_questions_a_doubtful_answer_and_the_later_round_stands(space):
    space.tasks("easy", "doubtful")
    assert "1 confident" in space.run("solve", "tasks", "--seconds-per-task", 30)
    assert mirrored_ids(space.out) == {"easy"}

    said = space.run("solve", "tasks", "--seconds-per-task", 30, "--time-limit", "1h")
    assert "Reused 2 of 2" in said and "2 in all, 2 confident" in said
    [later] = space.events("search")[2:]
    assert (later["id"], later["known"], later["confidence"]) == ("doubtful", ["flipud"], 0.9)
    assert mirrored_ids(space.out) == {"easy", "doubtful"}
    assert read_run(space.out)["doubtful"].outcome.guesses[0][0].program == "fliplr"

    space.run("solve", "tasks", "--seconds-per-task", 30, "--time-limit", "1h")
    assert len(space.searched()) == 3 and mirrored_ids(space.out) == {"easy", "doubtful"}


def test_a_count_of_evaluations_is_neither_questioned_nor_given_earlier_programs(space):
    space.tasks("doubtful", "fading")
    space.run("solve", "tasks", "--evaluations", 1000, "--time-limit", "10m")
    assert space.searched().count("doubtful") == 1 < space.searched().count("fading")
    assert not any(call["known"] or call["confidence"] for call in space.events("search"))


@pytest.mark.rehearsal
def test_a_run_with_too_much_to_do_ends_in_time(space):
    space.tasks("wait", *(f"hard-{number}" for number in range(100)))
    started = time.monotonic()
    space.run("solve", "tasks", "--time-limit", "20s")
    assert time.monotonic() - started < 20
    assert len(mirrored_ids(space.out)) >= 90


def test_a_run_works_and_stops_where_joblib_has_no_pool(space):
    space.tasks("a", "wait")
    space.env["JOBLIB_MULTIPROCESSING"] = "0"
    process = space.start("solve", "tasks", "--seconds-per-task", PATIENCE)
    wait_until(lambda: space.journal() and "wait" in space.searched())
    process.terminate()
    assert "Stopped by SIGTERM" in space.finish(process, 128 + signal.SIGTERM)
    assert mirrored_ids(space.out) == {"a"}


def test_a_different_run_sets_the_earlier_files_aside_together(space):
    space.tasks("a", "b")
    space.run("solve", "tasks")
    before = {path.name: path.read_bytes() for path in space.out.glob("[!.]*")}
    said = space.run("solve", "tasks", "--seed", 1)
    assert "earlier/001" in said and "Reused" not in said
    assert {path.name: path.read_bytes() for path in (space.out / "earlier/001").iterdir()} == before

    space.write("tasks/b.json", mirror_task("other content"))
    (space.path / "tasks/a.json").rename(space.path / "tasks/renamed.json")
    said = space.run("solve", "tasks", "--seed", 1)
    assert "earlier/002" in said and "Reused 1 of 2" in said and space.searched()[4:] == ["b"]
    assert sorted(line["id"] for line in space.journal()) == ["b", "renamed"]


def test_a_failed_task_gets_another_try_in_the_next_run(space):
    space.tasks("a", "raise")
    for _ in range(2):
        space.run("solve", "tasks", status=1)
    assert sorted(space.searched()) == ["a", "raise", "raise"]


def test_a_changed_solver_gets_no_stored_answers(space):
    space.tasks("a")
    package = space.install_copy()
    space.run("solve", "tasks")
    with (package / "solver" / "settings.py").open("a") as source:
        source.write("# changed\n")
    assert "Reused" not in space.run("solve", "tasks")
    assert space.searched() == ["a", "a"] and (space.out / "earlier/001/results.jsonl").exists()


def test_a_solver_that_cannot_load_is_no_weak_solver(space):
    space.tasks("a")
    space.env["STAND_IN_COMPILE"] = "broken"
    assert "the solver could not be loaded: RuntimeError: no compiler" in space.run("solve", "tasks", status=2)
    assert set(whole_submission(space.out)) == {"a_0"}


def test_runs_at_once_compile_once_and_a_damaged_cache_is_rebuilt(space):
    space.tasks("a", "b")
    space.env["STAND_IN_COMPILE"] = "numba"
    bystander = space.write("cache/notes.txt", "not ours")
    for process in [space.start("solve", "tasks", "--jobs", jobs, "--out", f"out{jobs}") for jobs in (1, 2)]:
        space.finish(process)
    assert len(space.events("compile")) == 1
    for path in (space.path / "cache").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:20])
    space.run("solve", "tasks", "--jobs", 2)
    assert mirrored_ids(space.out) == {"a", "b"} and len(space.events("compile")) == 2 and bystander.exists()


def test_a_cache_from_another_processor_does_not_count_as_compiled(space):
    space.tasks("a")
    space.env["STAND_IN_COMPILE"] = "numba"
    space.run("solve", "tasks", "--out", "one")
    space.env["NUMBA_CPU_NAME"] = "generic"
    space.run("solve", "tasks", "--out", "two")
    compilers, searchers = ({event["pid"] for event in space.events(kind)} for kind in ("compile", "search"))
    assert len(compilers) == 2 and not compilers & searchers  # A worker that compiled would hold too much memory.


def test_a_home_that_cannot_be_written_moves_the_cache_to_a_temporary_folder(space):
    space.tasks("a")
    nowhere = str(space.write("file", "") / "folder")  # Permissions would not stop root.
    space.env |= {"ARC_EVOLVE_CACHE": nowhere, "XDG_CACHE_HOME": "", "HOME": nowhere, "TMPDIR": str(space.path)}
    space.run("solve", "tasks")
    assert mirrored_ids(space.out) == {"a"} and list(space.path.glob("arc-evolve-*/*.compiled"))


def test_a_write_that_fails_ends_in_one_line_and_the_run_can_go_on(space):
    ids = {f"t{number}" for number in range(10)}
    space.tasks(*ids)
    space.env["PYTHONDONTWRITEBYTECODE"] = "1"
    said = space.run(
        "solve", "tasks", status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    )
    assert "results.jsonl: cannot write" in said and len(whole_submission(space.out)) == 10
    assert "Reused" in space.run("solve", "tasks")
    assert mirrored_ids(space.out) == ids
