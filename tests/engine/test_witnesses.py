from functools import reduce

import numpy as np
import pytest

from kernel.dsl.arena import Arena
from kernel.dsl.piece import CLEAR
from kernel.dsl.terms import GRID
from kernel.fit.bitsets import meeting, pack, unpack
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import CellRules, confined
from kernel.fit.features import pooled
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.fit.witnesses import Demand, witnessed


def cell_rules(dice):
    grids = list(dice.integers(3, size=(3, 9, 9), dtype=np.uint8))
    problem = Problem.of(Arena(), Examples(grids, grids, np.arange(3)), Definitions(backgrounds(grids)[0]), int)
    return CellRules(problem, CellLayout(problem), pooled(problem.bank(), ["NEAR_IMAGE", "NEAR_FIELD"]))


@pytest.mark.parametrize("seed", range(5))
def test_the_conditions_meet_most_groups_and_no_barred_cell(seed):
    """A group is one cell that two hidden conditions hold for, among cells that may be anything."""
    dice = np.random.default_rng(seed)
    rules = cell_rules(dice)
    layout, hidden = rules.layout, np.zeros(0)
    while len(hidden) < 8:
        literals = 2 * dice.choice(rules.conditions.distinct[:12], 2, replace=False)
        held = meeting(rules.conditions, literals.tolist(), layout.everything)
        hidden = np.flatnonzero(unpack(held))
    groups = dice.random((8, 64 * layout.train)) < 0.01
    groups[np.arange(8), dice.choice(hidden, 8)] = True
    groups = pack(groups) & layout.everything
    barred = layout.everything & ~held & ~np.bitwise_or.reduce(groups)
    found = witnessed(rules, Demand(groups, barred), 3)
    assert found
    for conditions in found:
        [cells] = pack(layout.rows([rules.problem.scope.value(reduce(confined, conditions, GRID))], False) != CLEAR)
        assert not (cells & barred).any()
        assert (groups & cells).any(axis=1).sum() >= 6
