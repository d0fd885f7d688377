"""Every primitive on the usual subjects: as whole outputs, as canvases, and the best few as features of cell rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates
from kernel.fit.cell_rules import CellRules
from kernel.fit.features import pooled, useful
from kernel.goals.fitters.cells import learn_and_paint, level_features, offer_lists, progress
from kernel.goals.fitters.enumeration import aims
from kernel.goals.fitters.images import try_images
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method

FEATURES, OUTPUTS = ("WIDE_IMAGE", "FURTHER_WIDE_IMAGE"), ("WIDE_OUTPUT", "FURTHER_WIDE_OUTPUT")
FIELDS = "WIDE_FIELD"
KEPT_FEATURES = 20


@method()
def families(goal: Goal) -> Work:
    for level, pool in enumerate(FEATURES if goal.aligned else OUTPUTS):
        yield Step(f"wide {'features' if goal.aligned else 'outputs'} {level}", progress(goal))
        with _passing_bank(goal) as bank:
            features = _screen(goal, Candidates.of(bank.pool(pool)))
        learn_and_paint(goal, features, effort=1)


@method()
def field_families(goal: Goal) -> Work:
    if goal.aligned:
        yield Step("wide fields", progress(goal))
        usual = level_features(goal, 0)
        with _passing_bank(goal) as bank:
            offer_lists(goal, CellRules(goal.problem, goal.layout, usual + pooled(bank, [FIELDS])), effort=0)


@contextmanager
def _passing_bank(goal: Goal) -> Iterator[Bank]:
    """Its pools last as long as the block. In the goal's own bank, every enumeration would start from them all."""
    scope, pools = goal.problem.scope, goal.bank.pools
    with scope.arena.temporary():
        yield Bank(scope, pools, goal.search.charge)


def _screen(goal: Goal, found: Candidates) -> list[Learned]:
    """Try the images that may be outputs or canvases. Returns those that may be features."""
    if not goal.aligned:
        try_images(goal, found)
        return []
    features = list[Learned]()
    for wanted in aims(goal):
        best = useful(goal.layout, found, wanted, KEPT_FEATURES)
        goal.search.charge(len(found.values) // 4)
        try_images(goal, Candidates.of(found.entries(best.indexes)))
        features += [Learned(one.term, one.bits, reading, 1) for one, reading in best.features]
    return features
