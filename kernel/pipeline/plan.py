"""The time plan: a quick pass over every task, then growing rounds that share the time out by doubt."""

import math
import statistics
import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from kernel.pipeline.attempt import SURE
from kernel.pipeline.state import UnitState
from kernel.solver.settings import Settings

QUICK_SECONDS = 2.0
LEAST_SECONDS = 0.02
GROWTH = 4.0
LEAST_GROWTH = 2.0
"""A search repeats the work of the round before, so it is better to double some budgets than to raise all a little."""
USEFUL_GROWTH = 1.25
SEED_STRIDE = 1_000_003


def next_budget(state: UnitState, wanted: float, share: float, left: float) -> float | None:
    """CPU seconds for a task's next search, or None if it gets no longer search than its last one.

    `wanted` is what this round would give it with time to spare, `share` its part of the time that is left for this
    round's tasks, and `left` the time to the deadline.
    """
    cap = state.unit.settings.seconds or math.inf
    if state.rounds == 0:
        return cap if cap <= 0.8 * share else min(max(share, LEAST_SECONDS), QUICK_SECONDS, cap)
    most = min(left, cap - state.spent)
    if min(share, most) < wanted * (1 + LEAST_GROWTH):  # No round could follow, so this one takes all.
        wanted = max(share, LEAST_GROWTH * state.longest)
    elif wanted < LEAST_GROWTH * state.longest:  # It has had its part, and waits for the others to catch up.
        return None
    budget = min(wanted, most)
    return budget if budget > max(USEFUL_GROWTH * state.longest, LEAST_SECONDS) else None


class Plan:
    """Sets each budget as its search starts, so that what one task leaves goes to the next. Threads share it."""

    def __init__(self, deadline: float | None) -> None:
        self._deadline = deadline
        self._lock = threading.Lock()
        self._slots = 0
        self._is_contested = False
        self._claims = 0.0
        """The claims of the searches that have yet to start in this round, and of those that are under way."""
        self._level = 0.0
        """What this round wants for a whole claim, in CPU seconds."""
        self._cpu = self._wall = 0.1

    def wants(self, state: UnitState) -> bool:
        """Whether the task should get another search, if there is time."""
        if self._deadline is None or state.rounds == 0:
            return state.is_open
        unspent = (state.unit.settings.seconds or math.inf) - state.spent
        return (state.is_open or state.is_doubtful) and unspent > USEFUL_GROWTH * state.longest

    def start_round(self, wanting: Sequence[UnitState], slots: int) -> list[UnitState]:
        """The round's tasks, first those that have had the least time for their claim."""
        # After an interruption, those that had no search yet are the round.
        tasks = [each for each in wanting if each.rounds == 0] or list(wanting)
        self._slots, self._is_contested = slots, len(tasks) > slots
        # When a search starts, the other slots have half of theirs to go on average, unless all start together.
        under_way = min(slots - 1, len(tasks) - slots) / 2
        self._claims = statistics.fmean(map(self._claim, tasks)) * (len(tasks) + under_way)
        self._level = GROWTH * max(statistics.median_high(map(self._served, tasks)), QUICK_SECONDS)
        return sorted(tasks, key=self._served)

    def _claim(self, state: UnitState) -> float:
        """With a core for each task, none gains by another's getting less."""
        return state.doubt if self._is_contested else 1.0

    def _served(self, state: UnitState) -> float:
        return state.longest / self._claim(state)

    def observe(self, cpu: float, wall: float) -> None:
        """Budgets are CPU time and the deadline is wall time; a busy machine gives less of one for the other."""
        with self._lock:
            self._cpu += cpu
            self._wall += wall

    def next_settings(self, state: UnitState) -> Settings | None:
        """What the task's next search may do, or None if it gets none this round."""
        settings, claim = state.unit.settings, self._claim(state)
        if self._deadline is None:
            return settings
        with self._lock:
            left = 0.97 * (self._deadline - time.monotonic()) * min(1.0, self._cpu / self._wall)
            waves = max(1.0, self._claims / claim / self._slots)
            self._claims -= claim
        budget = next_budget(state, round(self._level * claim, 3), left / waves, left)
        if budget is None:
            return None
        if state.rounds == 0 or settings.evaluations is not None:  # A count of evaluations must repeat exactly.
            return replace(settings, seconds=budget)
        # A new seed makes a new round do new work.
        return replace(settings, seconds=budget, seed=settings.seed + SEED_STRIDE * state.rounds, confidence=SURE)
