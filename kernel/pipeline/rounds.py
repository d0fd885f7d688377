"""Running the open units, round after round, until they are settled or the run is stopped.

joblib hands out the searches from a background thread. The calling thread only records their results and watches
the clock, so nothing that a search or a compile does can delay the end of the run.
"""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Protocol

from kernel.pipeline.attempt import Attempt
from kernel.pipeline.dispatch import dispatched
from kernel.pipeline.limits import Limits
from kernel.pipeline.plan import Plan
from kernel.pipeline.progress import Progress, compile_notice
from kernel.pipeline.searchers import Searchers
from kernel.pipeline.state import RunState, UnitState

TICK_SECONDS = 0.1


class Recorder(Protocol):
    def record(self, attempt: Attempt) -> None:
        """Keep an attempt, which the state has counted already."""

    def tick(self) -> None:
        """Called many times a second while searches run."""


class _Stop(Exception):
    pass


def run_rounds(run_state: RunState, searchers: Searchers, limits: Limits, recorder: Recorder | None = None) -> str:
    """Returns why the run ended: "done", "time limit", "SIGINT" or "SIGTERM". No worker outlives the call."""
    with closing(searchers):
        try:
            _Rounds(run_state, searchers, limits, recorder).run()
        except _Stop:
            return limits.reached() or "time limit"
    return "done"


class _Rounds:
    def __init__(self, run_state: RunState, searchers: Searchers, limits: Limits, recorder: Recorder | None) -> None:
        self._run_state, self._searchers, self._limits, self._recorder = run_state, searchers, limits, recorder
        self._plan = Plan(limits.deadline)

    def run(self) -> None:
        number = 0
        while waiting := list(filter(self._plan.wants, self._run_state.units.values())):
            [slots] = self._call(self._searchers.slots, 1)
            slots = min(slots, len(waiting))
            if number == 0:
                with compile_notice():
                    self._call(self._searchers.warm_up, slots)
            number += 1
            if not self._run_round(number, waiting, slots):
                raise _Stop

    def _run_round(self, number: int, waiting: list[UnitState], slots: int) -> bool:
        """Whether the time that was left allowed any search."""
        waiting = self._plan.start_round(waiting, slots)
        searched = False
        with closing(Progress(number, len(waiting))) as progress, dispatched(self._attempt, waiting, slots) as results:
            for _ in waiting:
                if (attempt := self._next(results)) is not None:
                    searched = True
                    self._run_state.units[attempt.key].record(attempt)
                    if self._recorder:
                        self._recorder.record(attempt)
                    progress.advance(confident=attempt.outcome.is_confident)
        return searched

    def _attempt(self, state: UnitState) -> Attempt | None:
        settings = self._plan.next_settings(state)
        if settings is None:
            return None
        unit, started = state.unit, time.monotonic()
        outcome = state.continued(self._searchers.search(unit.task, settings, state.known))
        if outcome.error is None:
            self._plan.observe(outcome.seconds, time.monotonic() - started)
        solver = self._run_state.solver
        return Attempt(unit.task.id, unit.key, solver, state.rounds, settings.seconds, settings.seed, outcome)

    def _call[Result](self, function: Callable[[], Result], times: int) -> list[Result]:
        """Make that many calls at once."""
        with dispatched(lambda _: function(), range(times), times) as results:
            return [self._next(results) for _ in range(times)]

    def _next[Result](self, results: SimpleQueue[Result | Exception]) -> Result:
        """Raises what a call raised, or _Stop."""
        while not self._limits.reached():
            if self._recorder:
                self._recorder.tick()
            with suppress(Empty):
                result = results.get(timeout=TICK_SECONDS)
                if isinstance(result, Exception):
                    raise result
                return result
        raise _Stop
