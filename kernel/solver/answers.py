"""A grid for a test input, and the programs that give it."""

import math
from bisect import insort
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.terms import Term
from kernel.grid import Grid

SUPPORTERS = 12
TEMPERATURE = 4
"""A program's weight halves with every so many bits."""


class Candidate(NamedTuple):
    score: int
    """Length, corrections, and what the guess loses by breaking invariants; in bits."""
    loss: float
    term: Term
    errors: int = 0
    """Wrong cells of the training pairs."""
    missed: int = 0
    """Training pairs that have any."""
    length: int = 0


@dataclass
class Answer:
    grid: Grid
    penalty: int
    candidates: list[Candidate] = field(default_factory=list)
    """Best first."""
    unlikeness: NDArray[np.float64] | None = None
    """Kept from one ranking to the next."""
    description: tuple[list[float], dict[str, float]] | None = None
    """The merits and symbols of its programs, kept until another one joins them."""

    def add(self, candidate: Candidate, spellings: Container[Term] = ()) -> None:
        """It takes the place of any program that is one of its `spellings`."""
        self.description = None
        if spellings:
            self.candidates = [one for one in self.candidates if one.term not in spellings]
        insort(self.candidates, candidate, key=lambda one: one.score)

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    @property
    def supporters(self) -> list[Candidate]:
        return self.candidates[:SUPPORTERS]

    @property
    def score(self) -> float:
        """Programs that agree add their weight, the better ones more fully."""
        scores = [one.score for one in self.supporters]
        weight = sum(2 ** ((scores[0] - score) / TEMPERATURE) / place for place, score in enumerate(scores, 1))
        return scores[0] - TEMPERATURE * math.log2(weight)
