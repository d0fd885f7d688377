"""What a search returns."""

from dataclasses import dataclass, field

from kernel.grid import Grid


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


@dataclass(frozen=True, eq=False)
class Solution:
    guesses: tuple[tuple[Guess, ...], ...]
    """For each test input, up to `Settings.guesses` different guesses, best first."""
    stopped: str
    """Why the search ended: "solved", "exhausted" (no pass is left), "memory", "seconds" or "evaluations"."""
    seconds: float
    """CPU time."""
    evaluations: int
    uncalled: tuple[str, ...] = field(default=(), kw_only=True)
    """The user's own primitives that it never called."""
