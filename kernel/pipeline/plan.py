"""The time plan: a quick pass over every task, then growing rounds for those that are still open."""

import math
import threading
import time
from dataclasses import replace

from kernel.pipeline.ledger import Standing
from kernel.solver.settings import Settings

QUICK_SECONDS = 2.0
LEAST_SECONDS = 0.02
GROWTH = 4.0
LEAST_GROWTH = 2.0
"""A search starts from nothing each round, so it is better to double some budgets than to raise all a little."""
SEED_STRIDE = 1_000_003


def next_budget(standing: Standing, share: float, left: float) -> float | None:
    """CPU seconds for a task's next search, or None if no longer search than its last one fits.

    `share` is its even part of the time that is left for this round's tasks; `left` is the time to the deadline.
    """
    cap = standing.unit.settings.seconds or math.inf
    if standing.rounds == 0:
        return cap if cap <= 0.8 * share else min(max(share, LEAST_SECONDS), QUICK_SECONDS, cap)
    most = min(left, cap - standing.spent)
    wanted = GROWTH * standing.longest
    if min(share, most) < wanted * (1 + LEAST_GROWTH):  # No round could follow, so this one takes all.
        wanted = max(share, LEAST_GROWTH * standing.longest)
    budget = min(wanted, most)
    return budget if budget > 1.25 * standing.longest else None


class Plan:
    """Sets each budget as its search starts, so that what one task leaves goes to the next. Threads share it."""

    def __init__(self, deadline: float | None) -> None:
        self._deadline = deadline
        self._lock = threading.Lock()
        self._waiting = self._slots = 0
        self._under_way = 0.0
        self._cpu = self._wall = 0.1

    def start_round(self, tasks: int, slots: int) -> None:
        self._waiting, self._slots = tasks, slots
        # When a search starts, the other slots have half of theirs to go on average, unless all start together.
        self._under_way = min(slots - 1, tasks - slots) / 2

    def observe(self, cpu: float, wall: float) -> None:
        """Budgets are CPU time and the deadline is wall time; a busy machine gives less of one for the other."""
        with self._lock:
            self._cpu += cpu
            self._wall += wall

    def next_settings(self, standing: Standing) -> Settings | None:
        """What the task's next search may do, or None if it gets none this round."""
        settings = standing.unit.settings
        if self._deadline is None:
            return settings
        with self._lock:
            left = 0.97 * (self._deadline - time.monotonic()) * min(1.0, self._cpu / self._wall)
            waves = max(1.0, (self._waiting + self._under_way) / self._slots)
            self._waiting -= 1
        budget = next_budget(standing, left / waves, left)
        if budget is None:
            return None
        # A new seed makes a new round do new work, but a count of evaluations must repeat exactly.
        seed = settings.seed + (SEED_STRIDE * standing.rounds if settings.evaluations is None else 0)
        return replace(settings, seconds=budget, seed=seed)
