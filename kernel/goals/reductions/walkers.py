"""Walkers: lines that set out from objects. What they do at each kind of obstacle is learned, one kind at a time."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from kernel.bank.entries import Entry, bits_of, entry, shortest, values_of
from kernel.dsl.primitives.walkers import Reaction
from kernel.dsl.terms import FIGURE, IT, Term, call, literal, vector
from kernel.fit.action_scorer import CELL_WORTH, ActionScorer
from kernel.fit.bitsets import count
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.objects import rules_over, scoring, segmentations
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

BEAM, MOST_ROUNDS, KEPT = 2, 5, 4
LEAST_START, LEAST_SHARE = 0.03, 0.5
"""Of the wrong cells: what walkers must mend up to their first obstacles, and in all."""
LEAST_THIN = 0.6
"""Of the wrong cells, this share must lie in no 2 by 2 square of them, and on the background."""
REACTIONS = [one.name.lower() for one in Reaction]


class _Walk(NamedTuple):
    start: Term
    toward: Term
    rules: tuple[tuple[Term, str], ...] = ((FIGURE, "halting"),)
    """Obstacles and the reactions to them. Later ones take precedence."""

    @property
    def term(self) -> Term:
        obstacles = (call("obstacle", kind, literal(reaction)) for kind, reaction in self.rules)
        return call("roam", self.start, reduce(lambda one, other: call("unite", one, other), obstacles), self.toward)

    def changed(self, kinds: list[Term]) -> Iterator["_Walk"]:
        """With another reaction to one kind, or with none of its own."""
        rules = dict(self.rules)
        for kind, reaction in product([FIGURE, *kinds], REACTIONS):
            yield self._replace(rules=tuple((rules | {kind: reaction}).items()))
            if kind in rules and kind != FIGURE:
                others = {one: rules[one] for one in rules if one != kind}
                yield self._replace(rules=tuple((others | {FIGURE: reaction}).items()))


@method("objects")
def walkers(goal: Goal) -> Work:
    if not goal.aligned or not _draws_lines(goal):
        return
    yield Step("walkers", progress(goal))
    features = []
    for layers in segmentations(goal, "PLAIN_OBJECTS")[:2]:
        with scoring(goal, layers.term) as scorer:
            if actions := _learned(scorer):
                features += rules_over(goal, scorer, actions, goal.layout.wrong, with_coats=True)[0]
    learn_and_paint(goal, features, effort=1)


def _draws_lines(goal: Goal) -> bool:
    problem, scope = goal.problem, goal.problem.scope
    new = scope.apply("differ", problem.outputs, problem.canvas)
    thin = scope.apply("without", new, scope.apply("blocks", new, scope.arena.number(2)))
    (lines,), _ = goal.layout.compare(goal.layout.rows([thin], False))
    return count(lines & ~goal.layout.figure) > LEAST_THIN * count(goal.layout.wrong)


def _learned(scorer: ActionScorer) -> list[Entry]:
    """A beam search. A walker halts at any obstacle that has no other reaction yet, so each right one mends more."""
    bank, wrong = scorer.objects.bank, CELL_WORTH * count(scorer.layout.wrong)
    merits = _merits(scorer, (_Walk(one.term, aim.term) for one, aim in product(bank["WALKER"], bank["WALKER_AIM"])))
    straight = max(merits.values(), default=(0, 0))[0]
    if not LEAST_START * wrong <= straight < wrong:
        return []
    kinds, beam, tried = [one.term for one in bank["HINDRANCE"]], _best(merits, BEAM), set[_Walk]()
    # Forks lead nowhere until the walker has something to arrive at.
    seekers = product([_Walk(IT, vector(0, 0)), *beam], kinds)
    merits |= _merits(scorer, (one._replace(rules=((FIGURE, "forking"), (end, "arriving"))) for one, end in seekers))
    for _ in range(MOST_ROUNDS):
        before = max(merits.values())
        merits |= _merits(scorer, (other for walk in beam if walk not in tried for other in walk.changed(kinds)))
        tried.update(beam)
        beam = _best(merits, BEAM)
        if max(merits.values()) == before and beam[0] in tried:
            break
    bent = [walk for walk in _best(merits, KEPT) if merits[walk][0] > max(straight, LEAST_SHARE * wrong)]
    return [entry(scorer.objects.scope, walk.term) for walk in bent]


def _merits(scorer: ActionScorer, walks: Iterable[_Walk]) -> dict[_Walk, tuple[int, int]]:
    """For those that differ in their lines: what they mend, and then their shortness."""
    by_term = {walk.term: walk for walk in walks}
    found = shortest(entry(scorer.objects.scope, term) for term in by_term)
    scorer.objects.charge(8 * len(by_term))
    mended = np.max(scorer.scores(values_of(found), bits_of(found), scorer.layout.wrong).mended, axis=1, initial=0)
    mended = mended.clip(max=CELL_WORTH * count(scorer.layout.wrong))  # Several walkers may mend one cell.
    return {by_term[one.term]: (int(worth), -one.bits) for one, worth in zip(found, mended, strict=True)}


def _best(merits: dict[_Walk, tuple[int, int]], limit: int) -> list[_Walk]:
    return sorted(merits, key=merits.__getitem__, reverse=True)[:limit]
