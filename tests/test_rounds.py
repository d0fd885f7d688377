"""However a run ends, its thread pool has ended before it: one that is still closing can hang Python's exit."""

import threading
import time

import pytest

from harness import PATIENCE, mirror_task
from kernel.errors import UserError
from kernel.files.tasks import parse_task
from kernel.pipeline.attempt import Outcome, Unit
from kernel.pipeline.limits import Limits
from kernel.pipeline.rounds import run_rounds
from kernel.pipeline.state import RunState
from kernel.solver.settings import Settings


class Stuck:
    """Searchers that answer one task and then outlast `close`, as a lost cluster does. Also the run's recorder."""

    def __init__(self, cause):
        self.cause, self.limits, self.released = cause, Limits(None), threading.Event()
        self.searched = []

    def slots(self):
        return 2

    def warm_up(self):
        pass

    def search(self, task, settings, known):
        self.searched.append(task.id)
        if task.id != "0":
            self.released.wait(PATIENCE)
        elif self.cause == "search":
            raise UserError("lost")
        return Outcome((), "solved", 0.0)

    def close(self):
        pass

    def record(self, attempt):
        if self.cause == "disk":
            raise UserError("full")
        if self.cause == "signal":
            self.limits.signal_name = "SIGTERM"
        else:
            self.limits.deadline = time.monotonic()

    def tick(self):
        pass


@pytest.mark.parametrize(
    ("cause", "expected"), [("disk", "full"), ("search", "lost"), ("signal", "SIGTERM"), ("clock", "time limit")]
)
def test_a_run_that_stops_early_leaves_no_pool_and_starts_no_more_searches(cause, expected):
    stuck, before = Stuck(cause), set(threading.enumerate())
    state = RunState(Unit(parse_task(mirror_task(str(id)), str(id)), Settings(seconds=1)) for id in range(20))
    try:
        ending = run_rounds(state, stuck, stuck.limits, stuck)
    except UserError as error:
        ending = str(error)
    left = set(threading.enumerate()) - before
    stuck.released.set()
    assert ending == expected
    assert [thread.name for thread in left if "handle" in thread.name] == []  # Python's names for a pool's managers.
    for thread in left:
        thread.join(PATIENCE)
    assert len(stuck.searched) <= 4
