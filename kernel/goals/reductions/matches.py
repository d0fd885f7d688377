"""Match objects: find where each object's pieces show in the output, and explain their moves, turns and sizes."""

import math

from kernel.dsl.printer import text
from kernel.dsl.terms import Term
from kernel.fit.object_set import manageable, member_counts
from kernel.fit.unknowns import Pools, Unknowns
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.enumeration import aims
from kernel.goals.fitters.objects import rules_over, scoring
from kernel.goals.goal import Facts, Goal, Learned
from kernel.goals.methods import Step, Work, method

LEVELS = ("OBJECT_FAMILY", "FURTHER_OBJECT_FAMILY")
POOLS = Pools("OBJECT_NUMBER", "OBJECT_DIRECTION", "OBJECT_TURN", "OBJECT_VECTOR", "OBJECT_PIECE_VECTOR")


@method("objects")
def matches(goal: Goal) -> Work:
    if not goal.aligned:
        return
    yield Step("matched layers")
    for rank, layers in enumerate(one for one in goal.bank["MATCHED"] if manageable(goal.problem, one)):
        members = math.log2(member_counts(goal.problem, layers).mean() + 1)
        yield _under(goal, layers.term, {text(layers.term): 1, "rank": math.log2(1 + rank), "members": members - 2.5})


def _under(goal: Goal, layers: Term, facts: Facts) -> Work:
    for level, pool in enumerate(LEVELS):
        yield Step(f"matches {level}", {**facts, **progress(goal)})
        features, share = list[Learned](), 0.0
        with scoring(goal, layers) as scorer:
            members = scorer.objects
            unknowns = Unknowns(goal.problem, goal.layout, members.bank, POOLS, members.charge)
            for wanted in aims(goal):
                if actions := unknowns.solved(pool, wanted):
                    painted, share = rules_over(goal, scorer, actions, wanted, with_coats=True)
                    features += painted
        learn_and_paint(goal, features, effort=1)
        facts = {**facts, "first share": share, "barren": not features}
