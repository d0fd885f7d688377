"""Running a ledger's open units, round after round, until they are settled or the run is stopped.

joblib hands out the searches from a background thread. The calling thread only records their results and watches
the clock, so nothing that a search or a compile does can delay the end of the run.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from joblib import Parallel, delayed

from kernel.errors import warn
from kernel.pipeline.attempt import Attempt
from kernel.pipeline.crew import Searchers
from kernel.pipeline.ledger import Ledger, Standing
from kernel.pipeline.limits import Limits
from kernel.pipeline.plan import Plan
from kernel.pipeline.progress import Progress

TICK_SECONDS = 0.1
NOTICE_SECONDS = 8.0


class Recorder(Protocol):
    def record(self, attempt: Attempt) -> None:
        """Keep an attempt, which the ledger has counted already."""

    def tick(self) -> None:
        """Called many times a second while searches run."""


class _Stop(Exception):
    pass


def run_rounds(ledger: Ledger, searchers: Searchers, limits: Limits, recorder: Recorder | None = None) -> str:
    """Returns why the run ended: "done", "time limit", "SIGINT" or "SIGTERM". No worker outlives the call."""
    with closing(searchers):
        try:
            _Rounds(ledger, searchers, limits, recorder).run()
        except _Stop:
            return limits.reached() or "time limit"
    return "done"


class _Rounds:
    def __init__(self, ledger: Ledger, searchers: Searchers, limits: Limits, recorder: Recorder | None) -> None:
        self._ledger, self._searchers, self._limits, self._recorder = ledger, searchers, limits, recorder
        self._plan = Plan(limits.deadline)

    def run(self) -> None:
        number = 0
        while waiting := [standing for standing in self._ledger.standings.values() if standing.is_open]:
            [slots] = self._in_parallel(lambda _: self._searchers.slots(), [None], 1)
            slots = min(slots, len(waiting))
            if number == 0:
                self._warm_up(slots)
            number += 1
            if not self._run_round(number, waiting, slots):
                raise _Stop

    def _warm_up(self, slots: int) -> None:
        notice = threading.Timer(NOTICE_SECONDS, warn, ["Compiling the solver. Later runs load it in seconds."])
        notice.start()
        try:
            list(self._in_parallel(lambda _: self._searchers.warm_up(), range(slots), slots))
        finally:
            notice.cancel()

    def _run_round(self, number: int, waiting: list[Standing], slots: int) -> bool:
        """Whether the time that was left allowed any search."""
        # Tasks that have had the least go first. After an interruption, those that had no search yet are the round.
        waiting = [each for each in waiting if each.rounds == 0] or sorted(waiting, key=lambda each: each.longest)
        self._plan.start_round(len(waiting), slots)
        searched = False
        with closing(Progress(number, len(waiting))) as progress:
            for attempt in self._in_parallel(self._attempt, waiting, slots):
                if attempt is not None:
                    searched = True
                    self._ledger.standings[attempt.key].record(attempt)
                    if self._recorder:
                        self._recorder.record(attempt)
                    progress.advance(confident=attempt.outcome.stopped == "solved")
        return searched

    def _attempt(self, standing: Standing) -> Attempt | None:
        settings = self._plan.next_settings(standing)
        if settings is None:
            return None
        unit, started = standing.unit, time.monotonic()
        outcome = self._searchers.search(unit.task, settings)
        if outcome.error is None:
            self._plan.observe(outcome.seconds, time.monotonic() - started)
        solver = self._ledger.solver
        return Attempt(unit.task.id, unit.key, solver, standing.rounds, settings.seconds, settings.seed, outcome)

    def _in_parallel(self, function: Callable[[Any], Any], items: Iterable[Any], slots: int) -> Iterator[Any]:
        """The results as they come. Raises what a call raised, or _Stop."""
        results: SimpleQueue[Any] = SimpleQueue()
        finished = object()

        def deliver(item: Any) -> None:
            results.put(function(item))

        def hand_out() -> None:
            try:
                # Threads suffice: each one waits for a worker process, here or on a cluster.
                Parallel(n_jobs=slots, backend="threading", batch_size=1)(map(delayed(deliver), items))
                results.put(finished)
            except Exception as error:
                results.put(error)

        threading.Thread(target=hand_out, daemon=True).start()
        while not self._limits.reached():
            if self._recorder:
                self._recorder.tick()
            try:
                result = results.get(timeout=TICK_SECONDS)
            except Empty:
                continue
            if result is finished:
                return
            if isinstance(result, Exception):
                raise result
            yield result
        raise _Stop
