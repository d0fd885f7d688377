"""Which part of a search found each program, and how the best score fell."""

import math
from dataclasses import replace
from functools import cache

from kernel.dsl.terms import Term
from kernel.solver.agenda import Agenda
from kernel.solver.budget import Budget
from kernel.solver.ranking import Ranking
from kernel.solver.solution import DECIMALS, Guess, Improvement, Solution, thinned

EARLIER_ROUND = "simplifying an earlier round's program"
"""A run gives such a guess its first finder back. Its score can still fall, as it returns in its shorter spelling."""
NO_STEP = "the first look at the task"
_SPELT_OUT = {"cells": "cell rules", "objects": "object rules"}


@cache
def finder(method: str, step: str, route: tuple[str, ...]) -> str:
    """Words for a step, such as "object rules (enumerated actions), via roles, then canvas". Levels are left out."""
    method, step = method.replace("_", " "), step.rstrip("0123456789 ")
    words = _SPELT_OUT.get(method, method) + ("" if method.startswith(step) else f" ({step})")
    return f"{words}, via {', then '.join(route)}" if route else words


class History:
    """It only watches: it charges nothing, and no part of the search reads it."""

    def __init__(self, ranking: Ranking, agenda: Agenda, budget: Budget, method: str, known: tuple[Term, ...]) -> None:
        self._answers, self._agenda, self._budget, self._method = ranking.answers, agenda, budget, method
        self._finds = dict.fromkeys(known, (EARLIER_ROUND, 0.0))
        self._improvements: list[Improvement] = []
        self._best = math.inf
        ranking.watch = self._note

    def _note(self, term: Term, bits: int) -> None:
        """`term` has just been ranked, and scores at least `bits` on every test input."""
        seconds = round(self._budget.seconds, DECIMALS)
        words, _ = self._finds.setdefault(term, (self._running(), seconds))
        if bits < self._best and all(self._answers):
            best = max(min(answer.best.score for answer in answers.values()) for answers in self._answers)
            if best < self._best:
                self._best = best
                self._improvements.append(Improvement(seconds, best, words))

    def _running(self) -> str:
        if done := self._agenda.running:
            return finder(done.job.method, done.step.name, done.job.goal.route)
        return NO_STEP if self._method == "full" else f"method {self._method}"

    def added_to(self, solution: Solution) -> Solution:
        guesses = tuple(tuple(self._found(guess, at) for guess in each) for at, each in enumerate(solution.guesses))
        return replace(solution, guesses=guesses, improvements=thinned(self._improvements))

    def _found(self, guess: Guess, test: int) -> Guess:
        term = self._answers[test][len(guess.grid), guess.grid.tobytes()].best.term
        words, seconds = self._finds.get(term, (None, None))  # An error may have cut its ranking short.
        return replace(guess, finder=words, found_at=seconds)
