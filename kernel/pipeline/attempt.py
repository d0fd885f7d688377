"""The unit of work, and the record of one search of it."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np

from kernel.files.submission import GUESSES
from kernel.grid import Grid, as_grid
from kernel.solver.settings import Settings
from kernel.solver.solution import Guess
from kernel.task import Task

Key = tuple[str, str]
"""What makes two units the same work: the task's fingerprint, and the settings as JSON."""


@dataclass(frozen=True, eq=False)
class Unit:
    """A task, and the settings of the run. Their budgets cap all of the task's rounds together."""

    task: Task
    settings: Settings

    @cached_property
    def key(self) -> Key:
        return self.task.fingerprint, json.dumps(asdict(self.settings), sort_keys=True)


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one search went."""

    guesses: tuple[tuple[Guess, ...], ...]
    """Three valid and different guesses for each test input."""
    stopped: str
    """The search's own reason, or "failed"."""
    seconds: float
    evaluations: int = 0
    error: str | None = None

    @property
    def is_final(self) -> bool:
        """Whether the search ended by itself, so that more time would change nothing."""
        return self.stopped not in ("seconds", "failed")

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Lower is better. A final search comes first, so that a budget of evaluations repeats under a time limit."""
        found = [guesses[0].bits for guesses in self.guesses if not guesses[0].fallback]
        return not self.is_final, -len(found), sum(found)


@dataclass(frozen=True, eq=False)
class Attempt:
    """One round's search of a unit: a line of the journal."""

    id: str
    key: Key
    solver: str
    round: int
    budget: float | None
    """The CPU seconds that it was given."""
    seed: int
    outcome: Outcome
    inputs: tuple[str, ...] = ()
    """A digest of each test input, by which a merge knows a guess that only copies it. Older journals have none."""


def failure(task: Task, error: str, seconds: float = 0.0) -> Outcome:
    return Outcome(tuple(padded((), test) for test in task.tests), "failed", seconds, error=error)


def padded(guesses: Iterable[Guess], test: Grid | None) -> tuple[Guess, ...]:
    """The first three guesses that are valid and differ, made up with fallbacks. `test` is None if it is unreadable."""
    fallbacks = [] if test is None else [(test, "input")]
    fallbacks += [(np.full((1, 1), colour, dtype=np.uint8), f"[[{colour}]]") for colour in range(GUESSES)]
    kept: list[Guess] = []
    for guess in (*guesses, *(Guess(grid, text, math.nan, 0, 0.0, fallback=True) for grid, text in fallbacks)):
        with suppress(ValueError):
            grid = as_grid(guess.grid)
            if not any(np.array_equal(grid, earlier.grid) for earlier in kept):
                kept.append(replace(guess, grid=grid))
        if len(kept) == GUESSES:
            break
    return tuple(kept)
