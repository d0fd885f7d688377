"""What a search returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kernel.grid import Grid

MOST_IMPROVEMENTS = 16
DECIMALS = 4
"""Of a time in seconds."""


@dataclass(frozen=True, eq=False)
class Guess:
    grid: Grid
    program: str
    """Text that parses back to a program, which turns the test input into `grid`."""
    loss: float
    """The paper's loss on the training pairs."""
    bits: int
    """The program's length plus the bits that correct its errors. Lower is better, across searches of one task."""
    confidence: float
    """The estimated chance that `grid` is right."""
    fallback: bool = False
    """Padding, which no search found."""
    finder: str | None = None
    """The part of the search that found `program`, in words. Fallbacks and the runs of 0.1.0 have none."""
    found_at: float | None = None
    """The task's CPU seconds until then."""


class Improvement(NamedTuple):
    """A fall in a task's best score: the fewest bits of any guess, for the test input that has the most."""

    seconds: float
    bits: int
    finder: str


def thinned(improvements: Iterable[Improvement]) -> tuple[Improvement, ...]:
    """The first, the last, and of the others those that fall by the largest factors."""
    kept = list(improvements)
    while len(kept) > MOST_IMPROVEMENTS:
        del kept[max(range(1, len(kept) - 1), key=lambda at: kept[at].bits / max(kept[at - 1].bits, 1))]
    return tuple(kept)


@dataclass(frozen=True, eq=False)
class Solution:
    guesses: tuple[tuple[Guess, ...], ...]
    """For each test input, up to `Settings.guesses` different guesses, best first."""
    stopped: str
    """Why the search ended: "solved", "exhausted" (no pass is left), "memory", "seconds" or "evaluations".

    The better its answer, the smaller the share of its seconds that a search uses."""
    seconds: float
    """CPU time."""
    evaluations: int
    uncalled: tuple[str, ...] = field(default=(), kw_only=True)
    """The user's own primitives that it never called."""
    improvements: tuple[Improvement, ...] = field(default=(), kw_only=True)
    """How the best score fell over CPU time."""
