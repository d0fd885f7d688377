"""From candidate programs to three different guesses for each test input."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kernel.dsl.printer import program_text
from kernel.dsl.terms import Term
from kernel.fit.distances import distances
from kernel.fit.problem import Problem
from kernel.grid import Grid
from kernel.prior import costs
from kernel.prior.costs import error_bits
from kernel.solver.evidence import output_bits, untaught_share
from kernel.solver.invariants import Invariants
from kernel.solver.solution import Guess
from kernel.task import Task

GUESSES = 3
SUPPORTERS = 12
TEMPERATURE = 4
"""A program's weight halves with every so many bits."""
EVEN_ODDS_BITS, ODDS_BITS = 88, 16
"""A logistic curve from a score to the chance of being right, read from the training tasks."""
MAX_BITS = 260
"""No longer program is looked for."""


def _doubt(score: float, evidence: int) -> float:
    return min(max(score - 0.5 * evidence, 0), 30)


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
    candidates: list[Candidate] = field(default_factory=list)

    def add(self, candidate: Candidate) -> None:
        others = [one for one in self.candidates if one.term != candidate.term]
        self.candidates = sorted([*others, candidate], key=lambda one: one.score)[:SUPPORTERS]

    @property
    def best(self) -> Candidate:
        return self.candidates[0]

    @property
    def score(self) -> float:
        """Programs that agree add their weight, the better ones more fully."""
        scores = [one.score for one in self.candidates]
        weight = sum(2 ** ((scores[0] - score) / TEMPERATURE) / place for place, score in enumerate(scores, 1))
        return scores[0] - TEMPERATURE * math.log2(weight)


class Ranking:
    """Runs the programs that it is offered on the task, and keeps their answers."""

    def __init__(self, task: Task, problem: Problem, by_loss: bool = False) -> None:
        self._task, self._problem, self._by_loss = task, problem, by_loss
        self._invariants = Invariants(task.train)
        self.answers: list[dict[tuple[int, bytes], Answer]] = [{} for _ in task.tests]
        self.offered: dict[Term, int] = {}
        """The programs so far, each with its discount."""
        self._cutoff = math.inf
        self._evidence = 3 * sum(int((x != y).sum()) if x.shape == y.shape else y.size for x, y in task.train)
        """About how many bits the training outputs hold. A program nearly as long may fit them by chance."""
        self.shortest_exact = MAX_BITS
        """The score, on its worst test input, of the best program with no loss."""

    def settled(self, enough: float) -> bool:
        """Whether an exact program is short enough to stop."""
        return self.shortest_exact + _doubt(self.shortest_exact, self._evidence) <= enough

    @property
    def max_bits(self) -> int:
        """Beyond this length, a program would not displace what is known."""
        return int(1.2 * self.shortest_exact) + 12

    def worth(self, bits: int, errors: int) -> bool:
        """Whether a program of about this length could change the guesses."""
        return 0.7 * bits + error_bits(errors) < self._cutoff

    def offer(self, term: Term, discount: int = 0) -> None:
        if self.offered.get(term, -1) >= discount:
            return
        self.offered[term] = discount
        problem, scope = self._problem, self._problem.scope
        with scope.arena.temporary():
            image = np.array([scope.value(term)])
            gaps = distances(problem.words, image, problem.outputs, problem.pairs, 0)[0]
            grids = [scope.grid(image[0], example) for example in range(problem.pairs, scope.size)]
        errors = round((np.minimum(gaps, 1) * problem.output_shapes.prod(axis=1)).sum())
        # One noisy pair is likelier than a program that is wrong on several.
        score = costs.bits(term) - discount + error_bits(errors) + 10 * max(int((gaps > 0).sum()) - 1, 0)
        score += round(1e4 * gaps.mean()) if self._by_loss else 0
        worst = 0
        for answers, source, grid in zip(self.answers, self._task.tests, grids, strict=True):
            if grid is None:
                worst = MAX_BITS
                continue
            key = (len(grid), grid.tobytes())
            if key not in answers:
                answers[key] = Answer(grid, self._invariants.penalty(source, grid))
            answers[key].add(Candidate(int(score) + answers[key].penalty, float(gaps.mean()), term))
            worst = max(worst, score + answers[key].penalty)
        if not errors:
            self.shortest_exact = min(self.shortest_exact, int(worst))
        thirds = (
            sorted(answer.best.score for answer in answers.values())[GUESSES - 1 : GUESSES] for answers in self.answers
        )
        self._cutoff = max(min(third, default=math.inf) for third in thirds)
        problem.charge(20)

    def guesses(self) -> tuple[tuple[Guess, ...], ...]:
        tests = zip(self._task.tests, self.answers, strict=True)
        return tuple(self._guesses(source, list(answers.values())) for source, answers in tests)

    def _trust(self, source: Grid, answer: Answer) -> float:
        """What is left of a guess's chance where the examples say little, or its program misses them."""
        length = costs.bits(answer.best.term)
        accident = 1 / (1 + 2 ** min((output_bits(self._task) - length / 3 - 8) / 2, 50))
        lone = 0.5 if len(self._task.train) == 1 else 1
        untaught = 0.1 if untaught_share(self._task, source, answer.grid) else 1
        missed = math.exp(-100 * answer.best.loss) / 4 if self._by_loss and answer.best.loss else 1
        return (1 - 0.8 * accident) * lone * untaught * missed

    def _guesses(self, source: Grid, answers: list[Answer]) -> tuple[Guess, ...]:
        ranked = sorted(answers, key=lambda answer: answer.score)[:GUESSES]
        scores = np.array([answer.score for answer in ranked])
        if not ranked:
            return ()
        # The chance that any is right falls with the best score; rivals share it by their weights.
        best = ranked[0].best
        length = costs.bits(best.term) + 80 * (best.loss > 0) if self._by_loss else scores[0]
        chance = 0.98 / (
            1 + math.exp(min((length + _doubt(length, self._evidence) / 2 - EVEN_ODDS_BITS) / ODDS_BITS, 50))
        )
        weights = 2 ** ((scores[0] - scores) / TEMPERATURE)
        chances = chance * weights / weights.sum() * [self._trust(source, answer) for answer in ranked]
        return tuple(
            Guess(
                answer.grid, program_text(answer.best.term), answer.best.loss, answer.best.score, round(float(share), 3)
            )
            for answer, share in zip(ranked, chances, strict=True)
        )
