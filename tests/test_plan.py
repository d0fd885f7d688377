"""The time plan on a simulated clock, and the number of workers."""

import time

import pytest

from harness import guess, mirror_task
from kernel.files.tasks import parse_task
from kernel.pipeline import resources
from kernel.pipeline.attempt import Attempt, Outcome, Unit
from kernel.pipeline.plan import QUICK_SECONDS, Plan
from kernel.pipeline.state import UnitState
from kernel.solver.settings import Settings

TASK = parse_task(mirror_task("a"))


def simulate(monkeypatch, tasks, slots, limit, settings, pace=1.0, confidences=()):
    """Searches that never get surer. Returns each task's settings, and when the last search ended.

    The first tasks have answers with those `confidences`, at which a search stops after 0.1 s if it may.
    """
    free = [0.0] * slots
    monkeypatch.setattr(time, "monotonic", lambda: min(free))
    plan = Plan(limit)
    states = [UnitState(Unit(TASK, settings), [number]) for number in range(tasks)]
    given = [[] for _ in states]
    while wanting := list(filter(plan.wants, states)):
        started = max(free)
        free[:] = [started] * slots
        for state in plan.start_round(wanting, min(slots, len(wanting))):
            if chosen := plan.next_settings(state):
                [number] = state.ids
                given[number].append(chosen)
                confidence = dict(enumerate(confidences)).get(number, 0.0)
                stopped, used = ("solved", 0.1) if confidence > chosen.confidence else ("seconds", chosen.seconds)
                free[free.index(min(free))] += used / pace
                plan.observe(used, used / pace)
                outcome = Outcome(((guess([[1]], confidence=confidence),),), stopped, used, known=len(state.known))
                state.record(Attempt("a", state.unit.key, "", state.rounds, chosen.seconds, 0, outcome))
        if max(free) == started:
            break
    return given, max(free)


@pytest.mark.parametrize("pace", [1.0, 0.5])
@pytest.mark.parametrize(
    ("tasks", "slots", "limit"),
    [(400, 2, 20), (400, 2, 1200), (240, 4, 42000), (100, 4, 31000), (2, 2, 720), (1, 4, 60)],
)
def test_every_task_gets_a_quick_pass_then_growing_rounds_that_fill_the_time(monkeypatch, tasks, slots, limit, pace):
    given, ended = simulate(monkeypatch, tasks, slots, limit, Settings(), pace)
    budgets = [[each.seconds for each in history] for history in given]
    assert all(history[0] <= QUICK_SECONDS and history == sorted(set(history)) for history in budgets)
    assert ended <= limit
    assert sum(map(sum, budgets)) / pace >= 0.92 * limit * min(slots, tasks)


@pytest.mark.parametrize(("copies", "slots", "limit"), [(25, 2, 1200), (60, 4, 42000), (3, 2, 3600)])
def test_spare_time_goes_to_the_tasks_most_in_doubt(monkeypatch, copies, slots, limit):
    confidences = [0.95, 0.8, 0.5, 0.0] * copies
    given, ended = simulate(monkeypatch, len(confidences), slots, limit, Settings(), confidences=confidences)
    later = [sum(each.seconds for history in given[kind::4] for each in history[1:]) for kind in range(4)]
    assert later[0] == 0 and 0 < 1.5 * later[1] < later[2] < later[3] / 1.5
    assert all(len(history) > 1 for history in given[1::4])
    assert 0.85 * limit * slots <= sum(later) and ended <= limit


def test_doubtful_answers_alone_fill_the_time_and_sure_ones_end_the_run(monkeypatch):
    assert 900 < simulate(monkeypatch, 10, 2, 1000, Settings(), confidences=[0.7] * 10)[1] <= 1000
    assert simulate(monkeypatch, 10, 2, 1000, Settings(), confidences=[0.95] * 10)[1] < 1


def test_a_doubtful_answer_gets_the_rest_of_its_tasks_budget(monkeypatch):
    given, _ = simulate(monkeypatch, 10, 2, 1000, Settings(seconds=30), confidences=[0.7] * 10)
    assert all(20 < 0.1 + sum(each.seconds for each in history[1:]) <= 30.001 for history in given)


def test_a_budget_that_fits_the_limit_is_spent_in_one_search(monkeypatch):
    given, _ = simulate(monkeypatch, 10, 2, 1000, Settings(seconds=30))
    assert given == [[Settings(seconds=30)]] * 10


def test_a_budget_caps_all_of_a_tasks_rounds_together(monkeypatch):
    given, _ = simulate(monkeypatch, 10, 2, 160, Settings(seconds=30))
    assert len(given[0]) > 1 and all(sum(each.seconds for each in history) <= 30 for history in given)


def test_a_count_of_evaluations_keeps_its_seed_in_every_round(monkeypatch):
    [history], _ = simulate(monkeypatch, 1, 1, 1000, Settings(evaluations=10**9, seed=7))
    assert len(history) > 1 and {each.seed for each in history} == {7}


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/pod/job", {"pod/job/memory.max": "max", "pod/memory.max": "3000"}),
        ("5:cpu:/x\n4:memory:/docker/abc", {"memory/memory.limit_in_bytes": "3000"}),
    ],
)
def test_a_containers_memory_limit_is_found(space, membership, files):
    space.write("proc/self/cgroup", membership)
    for name, text in files.items():
        space.write(f"sys/fs/cgroup/{name}", text + "\n")
    assert resources.container_memory_limits(space.path) == [3000]


def test_workers_are_as_many_as_cores_and_memory_allow(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert resources.worker_count(None) == 1
    monkeypatch.setattr(resources, "MEMORY_PER_WORKER", 100)
    monkeypatch.setattr(resources, "container_memory_limits", lambda: [350])
    assert (resources.worker_count(2), resources.worker_count(8)) == (2, 3)
