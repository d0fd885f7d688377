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
from kernel.solver.solution import Guess, Improvement
from kernel.task import Task

type Key = tuple[str, str]
"""What makes two units the same work: the task's fingerprint, and the settings as JSON."""

type Known = tuple[str, ...]
"""The texts of the programs that a task's earlier rounds found."""

SURE = 0.9
"""An answer with less confidence is in doubt, even if its search stopped at it."""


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
    """Valid and different guesses for each test input: three, unless the settings ask for more."""
    stopped: str
    """The search's own reason, or "failed"."""
    seconds: float
    evaluations: int = 0
    error: str | None = None
    known: int = 0
    """How many programs of earlier rounds it ranked with its own."""
    uncalled: tuple[str, ...] = ()
    """The plugins' primitives that it never called."""
    improvements: tuple[Improvement, ...] = ()
    """In a run, those of the task's earlier rounds too."""

    @property
    def confidence(self) -> float:
        """That of its least certain first guess."""
        return min((guesses[0].confidence for guesses in self.guesses), default=0.0)

    @property
    def is_confident(self) -> bool:
        return self.stopped == "solved" and self.confidence >= SURE

    @property
    def is_final(self) -> bool:
        """Whether the search ended by itself, so that the same search with more time would change nothing."""
        return self.stopped not in ("seconds", "failed")

    def replaces(self, earlier: "Outcome") -> bool:
        """Whether a task's guesses are now these. Of two equals, they are the longer search's."""
        if self.error is not None or earlier.error is not None:
            return earlier.error is not None
        if self.known:  # It has weighed the earlier guesses, unless memory ran out before it had run them all.
            return len(self._first_bits) >= len(earlier._first_bits)
        return self._rank <= earlier._rank

    @property
    def _first_bits(self) -> list[int]:
        return [guesses[0].bits for guesses in self.guesses if not guesses[0].fallback]

    @property
    def _rank(self) -> tuple[bool, int, int]:
        """Lower is better. A final search comes first, so that a budget of evaluations repeats under a time limit."""
        return not self.is_final, -len(self._first_bits), sum(self._first_bits)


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


def padded(guesses: Iterable[Guess], test: Grid | None, most: int = GUESSES) -> tuple[Guess, ...]:
    """The first `most` that are valid and differ, made up to three with fallbacks. `test` is None if unreadable."""
    fallbacks = [] if test is None else [(test, "input")]
    fallbacks += [(np.full((1, 1), colour, dtype=np.uint8), f"[[{colour}]]") for colour in range(GUESSES)]
    kept: list[Guess] = []
    for guess in (*guesses, *(Guess(grid, text, math.nan, 0, 0.0, fallback=True) for grid, text in fallbacks)):
        if len(kept) >= (GUESSES if guess.fallback else max(most, GUESSES)):
            break
        with suppress(ValueError):
            grid = as_grid(guess.grid)
            if not any(np.array_equal(grid, earlier.grid) for earlier in kept):
                kept.append(replace(guess, grid=grid))
    return tuple(kept)
