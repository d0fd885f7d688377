"""`rank`, more guesses, and `merge` with the tasks."""

import numpy as np
import pytest

import kernel
from harness import guess, mirror_task, store_run, whole_submission
from kernel.pipeline.attempt import padded


def boxes(seed):
    """Squares turn red. A search of one evaluation does not find that."""
    random, pairs = np.random.default_rng(seed), []
    for _ in range(4):
        grid = np.zeros((12, 12), int)
        for top, left in ((0, 0), (6, 6)):
            y, x = top + random.integers(3), left + random.integers(3)
            grid[y : y + 3, x : x + 3] = 1
        pairs.append({"input": grid.tolist(), "output": (2 * grid).tolist()})
    return {"train": pairs[:3], "test": pairs[3:]}


def truth_and_flawed(task):
    truth = np.array(task["test"][0]["output"])
    flawed = truth.copy()
    flawed[tuple(np.argwhere(truth)[0])] = 0
    return truth.tolist(), flawed.tolist()


@pytest.mark.parametrize("evaluations", [1, 20_000])
def test_rank_prefers_the_truth_in_any_order_whether_or_not_the_search_finds_it(evaluations):
    task = boxes(0)
    truth, flawed = truth_and_flawed(task)
    [chances] = kernel.rank(task, [[flawed, [[1], [2, 3]], truth, [[7]]]], evaluations=evaluations)
    [others] = kernel.rank(task, [[[[7]], truth, flawed]], evaluations=evaluations)
    assert chances[2] > chances[0] > chances[3] > chances[1] == 0 and sum(chances) < 1
    assert others == pytest.approx([chances[3], chances[2], chances[0]])


def test_a_grid_that_is_listed_twice_gains():
    task = boxes(0)
    _, flawed = truth_and_flawed(task)
    [[once]], [[twice, again]] = (kernel.rank(task, [[flawed] * count], evaluations=1) for count in (1, 2))
    assert twice == again > once


def test_rank_wants_a_list_for_each_test_input():
    assert kernel.rank(boxes(0), [[]], evaluations=1) == [[]]
    with pytest.raises(ValueError, match="each of the 1 test inputs"):
        kernel.rank(boxes(0), [[], []])


@pytest.mark.parametrize("option", [(), ("--source",)])
def test_with_the_tasks_merge_puts_the_likelier_grid_first_and_junk_last(here, option):
    tasks = {id: boxes(seed) for seed, id in enumerate(("sure", "unsure"))}
    (sure, flawed), (unsure, wrong) = map(truth_and_flawed, tasks.values())
    ours = {"sure": [guess(sure)], "unsure": [guess(wrong, confidence=0.1)]}
    store_run(here.path / "run", {id: (tasks[id], guesses) for id, guesses in ours.items()})
    junk = [[3, 4], [5, 6]]
    here.write("junk.json", {id: [{"attempt_1": junk, "attempt_2": junk}] for id in tasks})
    theirs = {
        "sure": [{"attempt_1": flawed, "attempt_2": flawed}],
        "unsure": [{"attempt_1": [[8]], "attempt_2": unsure}],
    }
    here.run("merge", "junk.json", "run", here.write("theirs.json", theirs), *option, here.write("all.json", tasks))
    merged = whole_submission(here.path / "merged")
    assert merged["sure_0"] == [sure, flawed, junk] and merged["unsure_0"][:2] == [unsure, wrong]


def test_merge_from_python_takes_out_by_name_or_as_its_third_argument(here):
    paths = [here.write(f"{at}.json", {"a": [{"attempt_1": [[at]], "attempt_2": [[at]]}]}) for at in (4, 5, 6)]
    assert whole_submission(kernel.merge(*paths, out="all"))["a_0"] == [[[4]], [[5]], [[6]]]
    assert whole_submission(kernel.merge(*paths[:2], "two", 0.5))["a_0"] == [[[4]], [[5]], [[0]]]


def test_more_than_three_guesses_come_when_asked_for():
    task = boxes(0)
    task["train"][0]["output"][11][0] = 5  # So that the search goes on.
    [usual], [more] = (kernel.solve(task, evaluations=30_000, **options).guesses for options in ({}, {"guesses": 6}))
    assert len(usual) == 3 < len({each.grid.tobytes() for each in more}) == len(more) <= 6
    assert len(padded(more, None, 6)) == len(more) and len(padded(more[:1], None, 6)) == 3
    with pytest.raises(ValueError, match="guesses"):
        kernel.solve(task, guesses=0)


def test_hints_reach_the_workers_and_a_bad_one_is_named(space):
    tasks = space.write("a.json", mirror_task("a"))
    space.run("solve", tasks, "--hint", "turn(?)", "--hint", "crop")
    assert '"hints": ["turn(?)", "crop"]' in (space.path / "calls.log").read_text()
    [line] = space.run("solve", tasks, "--hint", "turn(", status=2).splitlines()
    assert "hint 'turn('" in line
