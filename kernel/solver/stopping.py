"""When more time is unlikely to change the guesses."""

import math
from contextlib import suppress

from kernel.dsl.store import ArenaFullError
from kernel.solver.budget import Budget
from kernel.solver.ranking import Ranking

FIRST_EVALUATIONS, BITS_PER_DOUBLING, LONGEST_SUFFICIENT = 700, 6.0, 80
"""The score that is good enough rises as work is done. One that is worse than the last never is."""
LEAST_CONFIDENCE = 0.8
"""Of the first two guesses together."""
SURE, SURE_BITS = 0.96, 14
"""With this confidence, a score may be so much worse."""
LOOK_AGAIN = 1.4
"""Ranking takes as long as a step, so after a look the next one waits until the work has grown by this factor."""


class StopRule:
    def __init__(self, ranking: Ranking, budget: Budget, confidence: float) -> None:
        """`confidence` is asked of each first guess as well."""
        self._ranking, self._budget, self._confidence = ranking, budget, confidence
        self._next_look, self._looked_at = 0.0, math.inf

    def is_due(self) -> bool:
        spent, ranking = self._budget.spent, self._ranking
        enough = min(BITS_PER_DOUBLING * math.log2(1 + spent / FIRST_EVALUATIONS), LONGEST_SUFFICIENT)
        if not ranking.settled(enough + SURE_BITS) or (
            spent < self._next_look and ranking.shortest_exact == self._looked_at
        ):
            return False
        self._next_look, self._looked_at = LOOK_AGAIN * spent, ranking.shortest_exact
        least = LEAST_CONFIDENCE if ranking.settled(enough) else SURE
        with suppress(ArenaFullError):
            chances = [[guess.confidence for guess in guesses] for guesses in ranking.guesses()]
            return all(each[0] >= self._confidence and sum(each[:2]) >= least for each in chances)
        return False
