"""The chance of grids from anywhere: by the search's confidence, likeness to the pairs, agreement and order."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.grid import Grid
from kernel.pipeline.journal import grid_digest
from kernel.solver.sample import sample
from kernel.solver.solution import Guess
from kernel.task import Task

if TYPE_CHECKING:
    from kernel.dsl.arena import Arena

type Floats = NDArray[np.float64]

RANKED_GUESSES = 10
"""How many of its own guesses a search holds against other grids."""
LATER_PLACE = 0.3
"""Each guess of a source has this share of the weight of the one before."""
AGREEMENT = 4.0
"""A source that is trusted as usual multiplies the odds of a guess of the search by one more than this."""
LIKENESS_BASE, LEVEL_SHARE = 1.5, 0.3
"""Likeness compares grids for one test input. From the best of them, these give log odds that compare across tasks."""
LEAST_OPEN = 0.02
"""The least chance that the search has missed the answer."""
USUAL_ODDS, PRIOR_ROWS, TRUST_ROUNDS = 0.2, 3.0, 8
"""The odds of a grid that is neither like nor unlike the pairs. A source starts with them, as if on so many rows."""


class Question(NamedTuple):
    task: Task
    test: int
    found: Sequence[Guess]
    """By searches."""
    offered: Sequence[Sequence[Grid]]
    """By each other source, in its order."""


class _Evidence:
    """On each different grid."""

    def __init__(self, question: Question, arena: "Arena") -> None:
        from kernel.solver.chances import likeness_odds

        task, test, found, offered = question
        found = [guess for guess in found if not guess.fallback]
        listed = [*(guess.grid for guess in found), *(grid for grids in offered for grid in grids)]
        self.grids = list({grid_digest(grid): grid for grid in listed}.values())
        self.index = {grid_digest(grid): at for at, grid in enumerate(self.grids)}
        self.own, self.places = np.zeros(len(self.grids)), np.zeros((len(offered), len(self.grids)))
        self.is_own = np.zeros(len(self.grids), bool)
        for guess in found:
            at = self.index[grid_digest(guess.grid)]
            self.own[at], self.is_own[at] = 1 - (1 - self.own[at]) * (1 - guess.confidence), True
        self.own /= max(self.own.sum() / (1 - LEAST_OPEN), 1)
        for row, grids in zip(self.places, offered, strict=True):
            for place, digest in enumerate(dict.fromkeys(map(grid_digest, grids))):
                row[self.index[digest]] = LATER_PLACE**place
        self.odds, others = np.zeros(len(self.grids)), np.flatnonzero(self.places.any(axis=0))
        if len(others):
            grids = [self.grids[at] for at in others]
            odds = likeness_odds(arena, sample(task), task.tests[test], grids)
            odds += LIKENESS_BASE - (1 - LEVEL_SHARE) * odds.max()
            self.odds[others] = np.exp(odds.clip(-60, 60))

    def chances(self, trust: Floats) -> Floats:
        """`trust` multiplies the odds of each source's guesses."""
        support, missed = trust @ self.places, 1 - self.own.sum()
        agreeing = np.count_nonzero(self.places, axis=0)
        weights = self.own * (1 + AGREEMENT * support) + missed * support * agreeing * self.odds * ~self.is_own
        return np.asarray(weights / (weights.sum() + missed))


def _evidence(questions: Sequence[Question]) -> list[_Evidence]:
    from kernel.dsl.arena import Arena  # It loads numba, which a merge without the tasks does not need.

    arena = Arena()
    return [_Evidence(question, arena) for question in questions]


def _trust(rows: Sequence[_Evidence], sources: int) -> Floats:
    """By expectation and maximisation, from how each source does where it offers what no search found."""
    trust = np.ones(sources)
    for _ in range(TRUST_ROUNDS):
        right, wrong = np.full(sources, PRIOR_ROWS * USUAL_ODDS), np.full(sources, PRIOR_ROWS)
        for row in rows:
            chances, first = row.chances(trust), (row.places == 1) & ~row.is_own
            right += first @ chances
            wrong += first @ (1 - chances[row.is_own].sum() - chances)
        trust = right / wrong / USUAL_ODDS
    return trust


def chances_of(question: Question) -> list[float]:
    """For each offered grid in turn, with every source trusted as usual."""
    [row] = _evidence([question])
    chances = row.chances(np.ones(len(question.offered)))
    return [float(chances[row.index[grid_digest(grid)]]) for grids in question.offered for grid in grids]


def ordered(questions: Sequence[Question]) -> list[list[Grid]]:
    """Each question's different grids, the likeliest first. All have the same sources."""
    rows = _evidence(questions)
    trust = _trust(rows, len(questions[0].offered) if questions else 0)
    return [[row.grids[at] for at in np.argsort(-row.chances(trust), kind="stable")] for row in rows]
