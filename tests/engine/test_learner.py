"""The rule learner against brute force, on cases small enough to try every rule."""

from itertools import combinations

import numpy as np
import pytest

from kernel.dsl.piece import CLEAR
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading, meeting, pack, unpack
from kernel.fit.learner import RULE_BITS, Actions, Effort, best_rules

ITEMS, MASKS, ACTION_BITS = 11, 4, 3
EVERYTHING = pack(np.arange(64) < ITEMS)
WIDE = Effort(deep=1, shallow=1, beam=64, rules=8)


def case(seed):
    """Random masks with random lengths, and the items on which the one action is right."""
    dice = np.random.default_rng(seed)
    rows = np.full((MASKS, 64), CLEAR, np.uint8)
    rows[:, :ITEMS] = dice.choice([1, CLEAR], (MASKS, ITEMS))
    found = bitsets.conditions(rows, np.full(MASKS, Reading.MASK), dice.integers(2, 9, MASKS), EVERYTHING, 1, 99)
    return found, pack((np.arange(64) < ITEMS) & (dice.random(64) < 0.5))


def merits(conditions, right):
    """Items mended for each bit, by every rule that spoils none."""
    literals = [2 * int(index) + negated for index in conditions.distinct for negated in (0, 1)]
    for rule in (rule for size in range(4) for rule in combinations(literals, size)):
        reached = meeting(conditions, rule, EVERYTHING)
        if reached.any() and not (reached & ~right).any():
            bits = ACTION_BITS + RULE_BITS + sum(conditions.bits[one >> 1] + (one & 1) for one in rule)
            yield unpack(reached).sum() / bits


@pytest.mark.parametrize("seed", range(60))
def test_a_wide_beam_comes_within_a_tenth_of_the_best_rule_and_counts_right(seed):
    conditions, right = case(seed)
    actions = Actions(right[None], (EVERYTHING & ~right)[None], np.array([ACTION_BITS]))
    rules, _ = best_rules(conditions, actions, EVERYTHING, EVERYTHING, np.zeros(1, np.int64), WIDE)
    for rule in rules:
        reached = meeting(conditions, rule.literals, EVERYTHING)
        assert (rule.gain, rule.slips) == (unpack(reached & right).sum(), unpack(reached & ~right).sum())
    found, best = rules[0].gain / rules[0].bits if rules else 0, max(merits(conditions, right), default=0)
    # The beam holds one of the partial rules that count alike, and so may pass over the very best.
    assert 0.9 * best <= found <= best
