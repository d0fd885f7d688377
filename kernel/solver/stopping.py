"""When more time is unlikely to change the guesses."""

import math
from contextlib import suppress

from kernel.dsl.store import ArenaFullError
from kernel.solver.budget import Budget
from kernel.solver.ranking import Ranking

FIRST_EVALUATIONS, BITS_PER_DOUBLING, LONGEST_SUFFICIENT = 700, 6.0, 80
"""The score that is good enough rises as work is done. One that is worse than the last never is."""
LEAST_CONFIDENCE = 0.96
"""Of the first two guesses together."""
SURE, SURE_BITS = 0.99, 14
"""With this confidence, a score may be so much worse."""
LOOK_AGAIN = 2.5
"""Ranking takes as long as a step, so after a look the next one waits until the work has grown by this factor."""
OPEN_BITS, HALVING_BITS, LEAST_DOUBT = 50, 25, 0.05
"""With an exact program of the first score and no confidence, further work changes the guesses as often as it does
with no program. That chance goes with the root of the doubt, and halves with every `HALVING_BITS` less."""
HOPED_CONFIDENCE = 0.96
"""What a program is taken to have until the first look at it."""


def deserved_share(score: int, confidence: float) -> float:
    """Of its seconds, what a search uses. A second is then worth as much as the last one of a search that has nothing.

    That holds because each doubling of the work is about as likely as the last to change the guesses.
    """
    return float((math.sqrt(max(1 - confidence, 0)) + LEAST_DOUBT) * 2 ** ((score - OPEN_BITS) / HALVING_BITS))


class StopRule:
    def __init__(self, ranking: Ranking, budget: Budget, confidence: float) -> None:
        """`confidence` is asked of each first guess as well."""
        self._ranking, self._budget, self._asked = ranking, budget, confidence
        self._next_look, self._looked_at, self._confidence = 0.0, math.inf, 0.0

    def reason(self) -> str | None:
        """Why to stop now, if at all. A search that only leaves some of its seconds unused could go on with more."""
        spent, ranking, used = self._budget.spent, self._ranking, self._budget.used_share
        score, enough = (
            ranking.shortest_exact,
            min(BITS_PER_DOUBLING * math.log2(1 + spent / FIRST_EVALUATIONS), LONGEST_SUFFICIENT),
        )
        is_new = score != self._looked_at
        may_be_solved = ranking.settled(enough + SURE_BITS) and (is_new or spent >= self._next_look)
        expected = HOPED_CONFIDENCE if is_new else self._confidence
        if not may_be_solved and (self._asked or used < deserved_share(score, expected)):
            return None
        self._next_look, self._looked_at, self._confidence = LOOK_AGAIN * spent, score, self._look()
        if may_be_solved and self._confidence >= (LEAST_CONFIDENCE if ranking.settled(enough) else SURE):
            return "solved"
        return "seconds" if not self._asked and used >= deserved_share(score, self._confidence) else None

    def _look(self) -> float:
        """The confidence of the first two guesses, on the test input where it is least; 0 if it is not as asked."""
        with suppress(ArenaFullError):
            chances = [[guess.confidence for guess in guesses] for guesses in self._ranking.guesses()]
            return min(sum(each[:2]) if each and each[0] >= self._asked else 0 for each in chances)
        return 0
