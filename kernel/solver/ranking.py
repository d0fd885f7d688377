"""From candidate programs to different guesses for each test input."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from kernel.dsl.arena import Value
from kernel.dsl.simplify import simplified_text, simplify
from kernel.dsl.terms import Term
from kernel.fit.distances import distances
from kernel.fit.problem import Problem
from kernel.prior import costs
from kernel.prior.costs import error_bits
from kernel.solver.answers import Answer, Candidate
from kernel.solver.chances import chances
from kernel.solver.invariants import Invariants
from kernel.solver.merits import Merits, merits_of
from kernel.solver.sample import sample
from kernel.solver.solution import Guess
from kernel.task import Task

GUESSES = 3
SHORTLIST, SHORTLIST_CELLS = 14, 30_000
"""So many answers for a test input are ranked by all that is known of them; fewer if the tests are very large."""
SHORTLIST_BITS = 45
"""An answer that scores so much worse than the best only fills up the guesses."""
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
        self._text = cache(simplified_text)
        self._invariants = Invariants(task.train)
        self.answers: list[dict[tuple[int, bytes], Answer]] = [{} for _ in task.tests]
        self.offered: dict[Term, int] = {}
        """The programs so far, each with its discount."""
        self.watch: Callable[[Term, int], object] = lambda _term, _bits: None
        """Told of each program once it is ranked, with its score before any penalty."""
        self._by_digest: list[dict[int, Answer | None]] = [{} for _ in task.tests]
        """The answers by their images' digests, which saves copying most of them out of the arena."""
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
        earlier = self.offered.get(term, -1)
        if earlier >= discount:
            return
        self.offered[term], self._ranked = discount, None
        problem, scope = self._problem, self._problem.scope
        with scope.arena.temporary():
            image = scope.value(term)
            gaps = distances(problem.words, np.array([image]), problem.outputs, problem.pairs, 0)[0]
            digests = scope.arena.spans(image, scope.size)[problem.pairs :, 2].tolist()
            given = [self._answer(image, test, digest) for test, digest in enumerate(digests)]
        wrong = (np.minimum(gaps, 1) * problem.output_shapes.prod(axis=1)).round().astype(int).tolist()
        loss, errors, missed = float(gaps.mean()), sum(wrong), sum(map(bool, wrong))
        length = costs.bits(term)
        score = length - discount + costs.correction_bits(wrong)
        score += round(1e4 * loss) if self._by_loss else 0
        worst, improved = 0, False
        for test, answer in enumerate(given):
            if answer is None:
                worst = MAX_BITS
                continue
            may_repeat = self._recalled and any(one.term in self._recalled for one in answer.supporters)
            candidate = Candidate(int(score) + answer.penalty, loss, term, errors, missed, length)
            answer.add(candidate, (term, simplify(term)) if may_repeat else (term,) if earlier >= 0 else ())
            self.answers[test][len(answer.grid), answer.grid.tobytes()] = answer
            worst, improved = max(worst, candidate.score), improved or answer.best is candidate
        if not errors:
            self.shortest_exact = min(self.shortest_exact, worst)
        if improved:
            lasts = (
                sorted([answer.candidates[0].score for answer in answers.values()])[self._guesses - 1 : self._guesses]
                for answers in self.answers
            )
            self._cutoff = max(min(last, default=math.inf) for last in lasts)
        self.watch(term, int(score))
        problem.charge(20)

    def _answer(self, image: Value, test: int, digest: int) -> Answer | None:
        known = self._by_digest[test]
        if digest not in known:
            grid = self._problem.scope.grid(image, self._problem.pairs + test)
            if grid is None:
                known[digest] = None
            else:
                same = self.answers[test].get((len(grid), grid.tobytes()))
                known[digest] = same or Answer(grid, self._invariants.penalty(self._task.tests[test], grid))
        return known[digest]

    def shortlist(self, test: int, spare_bits: float = SHORTLIST_BITS) -> list[Answer]:
        """The answers with the best scores."""
        length = min(SHORTLIST, SHORTLIST_CELLS // sum(source.size for source in self._task.tests))
        scored = sorted(((answer.score, answer) for answer in self.answers[test].values()), key=lambda each: each[0])
        near = sum(score <= scored[0][0] + spare_bits for score, _ in scored[:length])
        return [answer for _, answer in scored[: max(near, self._guesses)]]

    def merits(self, test: int, answers: list[Answer]) -> Merits:
        return merits_of(self._problem.scope.arena, self._sample, self._task.tests[test], answers)

    def guesses(self) -> tuple[tuple[Guess, ...], ...]:
        if self._ranked is None:
            self._ranked = tuple(self._best(test) if answers else () for test, answers in enumerate(self.answers))
        return self._ranked

    def _best(self, test: int) -> tuple[Guess, ...]:
        answers = self.shortlist(test)
        found = chances(self.merits(test, answers))
        order = np.argsort(-found, kind="stable")
        if self._by_loss:  # The paper's method keeps its own order. The ranker has seen few programs that are far off.
            order = np.arange(len(answers))
            found *= [math.exp(-100 * answer.best.loss) / 4 if answer.best.loss else 1 for answer in answers]
        return tuple(self._guess(answers[at], found[at]) for at in order[: self._guesses].tolist())

    def _guess(self, answer: Answer, chance: float) -> Guess:
        best = answer.best
        return Guess(answer.grid, self._text(best.term), best.loss, best.score, math.floor(1000 * chance) / 1000)
