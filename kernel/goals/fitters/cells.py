"""Cell rules, with ever more features and effort."""

import math
from collections.abc import Iterable
from itertools import chain

from kernel.fit.bitsets import count
from kernel.fit.cell_rules import CellRules
from kernel.fit.covering import Cover
from kernel.fit.features import Features, pooled
from kernel.fit.learner import Effort, Rule
from kernel.fit.rivals import rival_lists
from kernel.fit.tables import tables
from kernel.goals.goal import Goal, Learned, Wrap
from kernel.goals.methods import Step, Work, method
from kernel.prior.costs import error_bits

LEVELS = (
    ("NEAR_IMAGE", "NEAR_MASK", "NEAR_FIELD"),
    ("IMAGE", "MASK", "FIELD"),
    ("FAR_IMAGE", "FAR_MASK", "FAR_FIELD"),
)
"""The pools that each level adds."""
EFFORTS = (
    Effort(deep=5, shallow=16, beam=3, rules=3, lists=2),
    Effort(deep=8, shallow=30, beam=4, rules=4, lists=3),
    Effort(deep=14, shallow=60, beam=6, rules=6, lists=5),
)
LONGEST = (150, 200, 400)
"""For each effort, the bits beyond which no list is followed. Of right programs, one in a hundred has over 130."""
LONGEST_RIVALLED = 150
LADDER = ((0, 0), (1, 1), (2, 1), (2, 2))
"""Levels and efforts."""
EXACT_OFFERED, INEXACT_OFFERED, RIVALLED = 6, 2, 2
LEFT_BITS = 120
"""What mending all of a canvas's errors is taken to cost, in choosing the partial list to go on from."""
NEWS_FOR_REFIT = 40


@method()
def cells(goal: Goal) -> Work:
    if not goal.aligned:
        return
    for level, effort in LADDER:
        yield Step(f"cells {level} {effort}", progress(goal))
        news = goal.news
        paint(goal, level, effort, with_tables=effort == 1)
    for turn in range(1, 1000):
        while goal.news < news + NEWS_FOR_REFIT * turn:
            yield None
        yield Step("cells again", {"turn": math.log2(turn), **progress(goal)})
        news = goal.news
        paint(goal, 2, 2)


def progress(goal: Goal) -> dict[str, float]:
    """How far the best partial program has come."""
    return {} if goal.left is None else {"mended": 1 - count(goal.left) / count(goal.layout.wrong)}


def level_features(goal: Goal, level: int, newest: int = 0) -> Features:
    return pooled(goal.bank, chain(*LEVELS[: level + 1])) + goal.features(level, newest)


def learn_and_paint(goal: Goal, features: Iterable[Learned], level: int = 0, effort: int = 0) -> None:
    if new := goal.learn(features):
        paint(goal, level, effort, newest=len(new))


def paint(goal: Goal, level: int, effort: int, newest: int = 0, with_tables: bool = False) -> None:
    rules = CellRules(goal.problem, goal.layout, level_features(goal, level, newest))
    if with_tables and "tables" not in goal.search.without:
        rules.add_tables(tables(rules))
    inexact = offer_lists(goal, rules, effort)
    if on_canvas := [state for state in inexact if state.wanted.any() and not state.default]:
        most = count(goal.layout.wrong)
        goal.left = min(on_canvas, key=lambda state: state.bits + LEFT_BITS * state.errors / most).wanted
    for state in inexact:
        if 0 < len(state.rules) <= 2 and not any(rule.slips for rule in state.rules):
            fit = rules.fit(state)
            goal.partials[fit.term] = fit


def offer_lists(goal: Goal, rules: CellRules, effort: int, wrap: Wrap | None = None) -> list[Cover[Rule]]:
    """Offer the best rule lists and their rivals. Returns the lists that are not exact."""
    found = rules.lists(EFFORTS[effort], min(goal.max_bits, LONGEST[effort] - goal.bits))
    lists = sorted(found, key=lambda state: state.bits + error_bits(state.errors))
    exact, inexact = ([state for state in lists if bool(state.errors) == wrong] for wrong in (False, True))
    exact = exact[:1] + [state for state in exact[1:] if goal.bits + state.bits <= LONGEST_RIVALLED]
    rivals = (
        rival_lists(rules, best)
        for best in exact[:RIVALLED]
        if goal.bits + best.bits <= LONGEST_RIVALLED and goal.search.ranking.worth(goal.bits + best.bits, 0)
    )
    for state in chain(exact[:EXACT_OFFERED], inexact[:INEXACT_OFFERED], chain.from_iterable(rivals)):
        fit = rules.fit(state)
        goal.offer(fit._replace(term=wrap(fit.term)) if wrap else fit)
    return inexact
