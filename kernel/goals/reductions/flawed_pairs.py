"""Flawed pairs: the goal without one of its pairs, whose output may not follow the rule."""

from dataclasses import replace
from functools import partial

import numpy as np

from kernel.fit.bitsets import count
from kernel.fit.problem import Examples
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, later, method
from kernel.prior.costs import FLAWED_PAIR_BITS, LEAST_PAIRS_FOR_FLAW

MAX_DROPPED = 5
"""So many pairs are left out in turn: those on which the best partial program does worst."""


@method()
def flawed_pairs(goal: Goal) -> Work:
    pairs = len(goal.examples.outputs)
    if pairs < LEAST_PAIRS_FOR_FLAW or len(goal.route) > 1 or not set(goal.route) <= {"canvas", "window"}:
        return
    yield Step("flawed pairs")
    shares = _shares_left(goal) if goal.aligned else np.full(pairs, 1 / pairs)
    for rank, pair in enumerate(np.argsort(-shares, kind="stable")[:MAX_DROPPED].tolist()):
        facts = {"first": not rank, "share": float(shares[pair] - 1 / pairs) * 2, "three pairs": pairs == 3}
        yield later(Step("flawed pair", facts), partial(_without, goal, pair, facts))


def _shares_left(goal: Goal) -> np.ndarray:
    """Each pair's share of what is still wrong, counted against what the canvas has wrong there."""
    layout = goal.layout
    left = layout.wrong if goal.left is None else goal.left
    words = [layout.origins == pair for pair in range(len(goal.examples.outputs))]
    rates = np.array([(count(left[each]) + 0.1) / (count(layout.wrong[each]) + 1) for each in words])
    return rates / rates.sum()


def _without(goal: Goal, pair: int, facts: dict[str, float]) -> Goal:
    inputs, outputs, origins = goal.examples
    examples = Examples(
        [*inputs[:pair], *inputs[pair + 1 :]], [*outputs[:pair], *outputs[pair + 1 :]], np.delete(origins, pair)
    )
    return replace(goal.redefined("flawed", goal.definitions, FLAWED_PAIR_BITS // 2, **facts), examples=examples)
