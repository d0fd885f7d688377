"""From candidate programs to three different guesses for each test input."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernel.dsl import costs
from kernel.dsl.arena import Value
from kernel.dsl.printer import program_text
from kernel.dsl.terms import Term
from kernel.fit.judging import distances, mismatch
from kernel.fit.problem import Problem
from kernel.grid import Grid
from kernel.solver.invariants import Invariants
from kernel.solver.solution import Guess
from kernel.task import Task

GUESSES = 3
TEMPERATURE = 4
"""A program's weight halves with every so many bits."""
MAX_BITS = 260
"""No longer program is looked for."""


def error_bits(errors: int) -> int:
    """What it costs to correct so many wrong cells."""
    return 0 if not errors else 40 + round(24 * math.sqrt(errors))


class Candidate(NamedTuple):
    score: int
    """Length, corrections, and what the guess loses by breaking invariants; in bits."""
    loss: float
    term: Term


@dataclass
class Answer:
    """A grid, and the programs that give it."""

    grid: Grid
    penalty: int
    candidates: dict[Value, Candidate] = field(default_factory=dict)

    @property
    def best(self) -> Candidate:
        return min(self.candidates.values(), key=lambda one: one.score)

    @property
    def score(self) -> float:
        """Programs that agree add their weight, the better ones more fully."""
        scores = sorted(one.score for one in self.candidates.values())
        weight = sum(2 ** ((scores[0] - score) / TEMPERATURE) / place for place, score in enumerate(scores, 1))
        return scores[0] - TEMPERATURE * math.log2(weight)


class Ranking:
    """Runs the programs that it is offered on the task, and keeps their answers."""

    def __init__(self, task: Task, problem: Problem, by_loss: bool = False) -> None:
        self._task, self._problem, self._by_loss = task, problem, by_loss
        self._invariants = Invariants(task.train)
        self._answers: list[dict[tuple[int, bytes], Answer]] = [{} for _ in task.tests]
        self._offered: set[Term] = set()
        self._cutoff = math.inf
        self.shortest_exact = MAX_BITS
        """The score, on its worst test input, of the best program with no loss."""

    def worth(self, bits: int, errors: int) -> bool:
        """Whether a program of about this length could change the guesses."""
        return 0.7 * bits + error_bits(errors) < self._cutoff

    def offer(self, term: Term, discount: int = 0) -> None:
        if term in self._offered:
            return
        self._offered.add(term)
        problem, scope = self._problem, self._problem.scope
        with scope.arena.temporary():
            image = np.array([scope.value(term)])
            gaps = distances(problem.words, image, problem.outputs, problem.pairs, 0)[0]
            grids = [scope.grid(image[0], example) for example in range(problem.pairs, scope.size)]
        errors = round((np.minimum(gaps, 1) * problem.output_shapes.prod(axis=1)).sum())
        # One noisy pair is likelier than a program that is wrong on several.
        score = costs.bits(term) - discount + error_bits(errors) + 10 * max(np.count_nonzero(gaps) - 1, 0)
        score += round(1e4 * gaps.mean()) if self._by_loss else 0
        worst = 0
        for answers, source, grid in zip(self._answers, self._task.tests, grids, strict=True):
            if grid is None:
                worst = MAX_BITS
                continue
            key = (len(grid), grid.tobytes())
            if key not in answers:
                answers[key] = Answer(grid, self._invariants.penalty(source, grid))
            answers[key].candidates[len(self._offered)] = Candidate(int(score) + answers[key].penalty, float(gaps.mean()), term)
            worst = max(worst, score + answers[key].penalty)
        if not errors:
            self.shortest_exact = min(self.shortest_exact, int(worst))
        thirds = (sorted(answer.best.score for answer in answers.values())[GUESSES - 1 : GUESSES] for answers in self._answers)
        self._cutoff = max(min(third, default=math.inf) for third in thirds)

    def guesses(self) -> tuple[tuple[Guess, ...], ...]:
        return tuple(_guesses(list(answers.values())) for answers in self._answers)


def _guesses(answers: list[Answer]) -> tuple[Guess, ...]:
    ranked = sorted(answers, key=lambda answer: answer.score)[:GUESSES]
    return tuple(
        Guess(answer.grid, program_text(answer.best.term), answer.best.loss, answer.best.score, 0.5) for answer in ranked
    )
