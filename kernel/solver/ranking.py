"""From candidate programs to different guesses for each test input."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from kernel.dsl.simplify import simplified_text, simplify
from kernel.dsl.terms import Term
from kernel.fit.distances import distances
from kernel.fit.problem import Problem
from kernel.prior import costs
from kernel.prior.costs import error_bits
from kernel.solver.answers import Answer, Candidate
from kernel.solver.chances import chances
from kernel.solver.invariants import Invariants
from kernel.solver.likeness import Floats
from kernel.solver.merits import answer_merits, task_merits
from kernel.solver.sample import sample
from kernel.solver.solution import Guess
from kernel.task import Task

GUESSES = 3
SHORTLIST, SHORTLIST_CELLS = 14, 30_000
"""So many answers for a test input are ranked by all that is known of them; fewer if the tests are very large."""
SPARE_BITS = 10
"""A program that scores so much worse than the last guess may still be ranked above it."""
MAX_BITS = 260
"""No longer program is looked for."""


def _doubt(score: float, evidence: int) -> float:
    return min(max(score - 0.5 * evidence, 0), 30)


class Ranking:
    """Runs the programs that it is offered on the task, and keeps their answers."""

    def __init__(self, task: Task, problem: Problem, by_loss: bool = False, guesses: int = GUESSES) -> None:
        self._task, self._problem, self._by_loss = task, problem, by_loss
        self._sample, self._guesses = sample(task), guesses
        self._ranked: tuple[tuple[Guess, ...], ...] | None = None
        self._invariants = Invariants(task.train)
        self.answers: list[dict[tuple[int, bytes], Answer]] = [{} for _ in task.tests]
        self.offered: dict[Term, int] = {}
        """The programs so far, each with its discount."""
        self.watch: Callable[[Term, int], object] = lambda _term, _bits: None
        """Told of each program once it is ranked, with its score before any penalty."""
        self._recalled: set[Term] = set()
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
        return 0.7 * bits + error_bits(errors) < self._cutoff + SPARE_BITS

    def recall(self, term: Term) -> None:
        """Offer a simplified program of an earlier search. If this one finds it again, it still counts once."""
        self.offer(term)
        self._recalled.add(term)

    def offer(self, term: Term, discount: int = 0) -> None:
        if self.offered.get(term, -1) >= discount:
            return
        self.offered[term], self._ranked = discount, None
        problem, scope = self._problem, self._problem.scope
        with scope.arena.temporary():
            image = np.array([scope.value(term)])
            gaps = distances(problem.words, image, problem.outputs, problem.pairs, 0)[0]
            grids = [scope.grid(image[0], example) for example in range(problem.pairs, scope.size)]
        wrong = (np.minimum(gaps, 1) * problem.output_shapes.prod(axis=1)).round().astype(int).tolist()
        loss, errors, missed = float(gaps.mean()), sum(wrong), sum(map(bool, wrong))
        score = costs.bits(term) - discount + costs.correction_bits(wrong)
        score += round(1e4 * loss) if self._by_loss else 0
        worst = 0
        for answers, source, grid in zip(self.answers, self._task.tests, grids, strict=True):
            if grid is None:
                worst = MAX_BITS
                continue
            key = (len(grid), grid.tobytes())
            if key not in answers:
                answers[key] = Answer(grid, self._invariants.penalty(source, grid))
            may_repeat = self._recalled and any(one.term in self._recalled for one in answers[key].candidates)
            candidate = Candidate(int(score) + answers[key].penalty, loss, term, errors, missed, discount)
            answers[key].add(candidate, simplify(term) if may_repeat else None)
            worst = max(worst, score + answers[key].penalty)
        if not errors:
            self.shortest_exact = min(self.shortest_exact, int(worst))
        lasts = (
            sorted(answer.best.score for answer in answers.values())[self._guesses - 1 : self._guesses]
            for answers in self.answers
        )
        self._cutoff = max(min(last, default=math.inf) for last in lasts)
        self.watch(term, int(score))
        problem.charge(20)

    def shortlists(self) -> Iterator[tuple[list[Answer], Floats]]:
        """For each test input, the answers with the best scores, and their merits."""
        length = max(min(SHORTLIST, SHORTLIST_CELLS // sum(test.size for test in self._task.tests)), self._guesses)
        for source, answers in zip(self._task.tests, self.answers, strict=True):
            best = sorted(answers.values(), key=lambda answer: answer.score)[:length]
            yield best, answer_merits(self._problem.scope.arena, self._sample, source, best) if best else np.zeros(0)

    def guesses(self) -> tuple[tuple[Guess, ...], ...]:
        if self._ranked is None:
            self._ranked = tuple(self._best(*shortlist) if shortlist[0] else () for shortlist in self.shortlists())
        return self._ranked

    def _best(self, answers: list[Answer], merits: Floats) -> tuple[Guess, ...]:
        found = chances(merits, task_merits(self._sample))
        order = np.argsort(-found, kind="stable")
        if self._by_loss:  # The paper's method keeps its own order. The ranker has seen few programs that are far off.
            order = np.arange(len(answers))
            found *= [math.exp(-100 * answer.best.loss) / 4 if answer.best.loss else 1 for answer in answers]
        return tuple(_guess(answers[at], found[at]) for at in order[: self._guesses].tolist())


def _guess(answer: Answer, chance: float) -> Guess:
    best = answer.best
    return Guess(answer.grid, simplified_text(best.term), best.loss, best.score, math.floor(1000 * chance) / 1000)
