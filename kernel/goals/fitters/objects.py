"""Object rules, under each segmentation with ever more actions. What they paint becomes a feature of cell rules."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from kernel.bank.entries import Entries, Entry, entry
from kernel.bank.enumeration import Enumeration
from kernel.dsl.piece import Ints
from kernel.dsl.printer import text
from kernel.dsl.terms import Term
from kernel.fit.action_scorer import ActionScorer
from kernel.fit.bitsets import Reading
from kernel.fit.object_rules import Painted, coats, object_rules
from kernel.fit.object_set import ObjectSet, manageable, member_counts
from kernel.fit.stencils import stencils
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.enumeration import PROMOTED, aims, lots
from kernel.goals.goal import Facts, Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs
from kernel.prior.parts import Role

LEVELS = ("ACTION", "FURTHER_ACTION", "FAR_ACTION")
"""The pools that each level adds."""
MASK_BITS = 8
"""A mask repeats the conditions of its image, which a program pays for once."""
ENUMERATED_TRAITS, KEPT_ACTIONS = 4000, 24


@method()
def objects(goal: Goal) -> Work:
    for pool in ("PLAIN_OBJECTS", "FURTHER_OBJECTS") if goal.aligned else ():
        yield Step(pool.lower().replace("_", " "))
        for rank, layers in enumerate(segmentations(goal, pool)):
            members = math.log2(member_counts(goal.problem, layers).mean() + 1)
            facts = {text(layers.term): 1, "rank": math.log2(1 + rank), "members": members - 2.5}
            yield under(goal, layers.term, facts)


def segmentations(goal: Goal, pool: str) -> list[Entry]:
    """The manageable layers of `PLAIN_OBJECTS`, or those that another pool adds."""
    plain = {one.value for one in goal.bank["PLAIN_OBJECTS"] if pool != "PLAIN_OBJECTS"}
    return [one for one in goal.bank[pool] if one.value not in plain and manageable(goal.problem, one)]


@contextmanager
def scoring(goal: Goal, layers: Term) -> Iterator[ActionScorer]:
    """The objects of `layers`, whose values last as long as the block."""
    problem, layout = goal.problem, goal.layout
    with goal.search.arena.temporary():
        objects = ObjectSet(problem, entry(problem.scope, layers), goal.traits)
        yield ActionScorer(objects, layout)
        objects.bank.forget()  # A waiting step may still name the scorer.


def _actions(scorer: ActionScorer, level: int) -> Entries:
    """The recipes' actions up to `level`, and stencils read from the outputs."""
    written = [scorer.objects.bank.pool(name) for name in LEVELS[: level + 1]]
    read = stencils(scorer.objects, scorer.layout, scorer.states(scorer.layout.wrong), turning=level > 0)
    return Entries.joined([*written, read])


def as_features(painted: Painted) -> list[Learned]:
    images = [Learned(term, costs.bits(term), Reading.IMAGE, at >= 3) for at, term in enumerate(painted.images)]
    return images + [Learned(term, MASK_BITS, Reading.MASK, 1) for term in painted.masks]


def rules_over(
    goal: Goal, scorer: ActionScorer, actions: Sequence[Entry], wanted: Ints, with_coats: bool
) -> tuple[list[Learned], float]:
    """What rules over `actions` paint, and the share that the first of them mends."""
    actions = Entries.of(actions)
    painted = object_rules(scorer, actions, wanted, goal.max_bits)
    whole = coats(scorer, actions, wanted) if with_coats and "coats" not in goal.search.without else []
    return as_features(painted) + [
        Learned(term, costs.bits(term), reading, 1) for term, reading in whole
    ], painted.first_share


def under(goal: Goal, layers: Term, facts: Facts) -> Work:
    for level in range(len(LEVELS)):
        yield Step(f"objects {level}", {**facts, **progress(goal)})
        with scoring(goal, layers) as scorer:
            features, share = rules_over(goal, scorer, _actions(scorer, level), goal.layout.wrong, with_coats=level > 0)
        learn_and_paint(goal, features, effort=level > 0)
        facts = {**facts, "first share": share, "barren": not features}
        if level == 1 and "enumeration" not in goal.search.without:
            yield _enumerated_actions(goal, layers, facts)
            yield _enumerated_traits(goal, layers, facts)


def _enumerated_actions(goal: Goal, layers: Term, facts: Facts) -> Work:
    enumeration = None
    for turn in count():
        yield Step("enumerated actions", {**facts, **progress(goal), "turn": math.log2(1 + turn)})
        with scoring(goal, layers) as scorer:
            members, features = scorer.objects, list[Learned]()
            if not enumeration:
                _actions(scorer, 1)
                enumeration = Enumeration(Role.ACTION, members.bank, goal.search.allowance)
            for found, nodes in lots(enumeration, members.scope, turn, members.charge):
                for wanted in aims(goal):
                    best = scorer.best(found, wanted, KEPT_ACTIONS)
                    enumeration.promote(nodes[best[:PROMOTED]])
                    features += rules_over(goal, scorer, found.entries(best), wanted, with_coats=True)[0]
        learn_and_paint(goal, features, effort=1)
        if enumeration.ended:
            return


def _enumerated_traits(goal: Goal, layers: Term, facts: Facts) -> Work:
    """The recipes' actions again, with more ways to tell the objects apart."""
    yield Step("enumerated traits", {**facts, **progress(goal)})
    with scoring(goal, layers) as scorer:
        members = scorer.objects
        members.learn_traits()
        numbers = Enumeration(Role.TRAIT, members.bank, goal.search.allowance)
        members.learn_traits(numbers.advance(members.scope, ENUMERATED_TRAITS, members.charge)[0])
        features, _ = rules_over(goal, scorer, _actions(scorer, 1), goal.layout.wrong, with_coats=False)
    learn_and_paint(goal, features, effort=1)
