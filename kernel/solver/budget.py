"""What a search may still spend."""

import math
import time

from kernel.solver.settings import DEFAULT_SECONDS, Settings

SEARCH_SHARE = 0.965
"""The rest of the time goes in freeing what the search has made."""
RANKING_SECONDS, RANKING_SECONDS_PER_CELL = 0.008, 5e-6
"""Ranking the guesses comes out of the same time."""


class OutOfBudgetError(Exception):
    """Ends a search. Its argument names the budget that ran out."""


class Budget:
    """Every step charges its work here, in evaluations."""

    def __init__(self, settings: Settings, test_cells: int = 0) -> None:
        unlimited = settings.seconds is None and settings.evaluations is None
        self._seconds = DEFAULT_SECONDS if unlimited else math.inf if settings.seconds is None else settings.seconds
        self._evaluations = math.inf if settings.evaluations is None else settings.evaluations
        self._reserve = RANKING_SECONDS + RANKING_SECONDS_PER_CELL * test_cells
        self._started = time.thread_time()
        self._next_look = 0.0
        self.spent = 0

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._started

    @property
    def used_share(self) -> float:
        """Of the seconds. It stays 0 if they have no limit."""
        return self.seconds / self._seconds

    def affordable(self, evaluations: int) -> int:
        """As many of `evaluations` as are left."""
        return int(min(evaluations, self._evaluations - self.spent))

    def charge(self, evaluations: int) -> None:
        self.spent += evaluations
        if self.spent >= self._evaluations:
            raise OutOfBudgetError("evaluations")
        # The CPU clock costs a system call, and runs no faster than the wall clock, which costs none.
        if (now := time.monotonic()) >= self._next_look:
            left = SEARCH_SHARE * self._seconds - min(self._reserve, self._seconds / 2) - self.seconds
            if left <= 0:
                raise OutOfBudgetError("seconds")
            self._next_look = now + left
