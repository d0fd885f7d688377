"""Expressions that no recipe holds, cheapest first: as whole outputs, as canvases and as features of cell rules."""

import math
from collections.abc import Callable, Iterator
from itertools import count

from kernel.bank.entries import Candidates, Charge
from kernel.bank.enumeration import Enumeration
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.types import FIELD
from kernel.fit.bitsets import Reading
from kernel.fit.features import useful
from kernel.goals.fitters.cells import learn_and_paint, level_features, progress
from kernel.goals.fitters.images import has_plugins, sized_bank, try_images
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.prior.parts import Role

FIRST_PORTION, LARGEST_PORTION = 3000, 16_000
KEPT_FEATURES, PLUGIN_FIELDS = 16, 60
PROMOTED = 6
"""So many of each portion's best are built on sooner."""

type Start = Callable[[Goal, Role], Enumeration]


def lots(enumeration: Enumeration, scope: Scope, turn: int, charge: Charge) -> Iterator[tuple[Candidates, Ints]]:
    """What a step tries, with the nodes. The head start comes first, so that the best of it is built on at once."""
    if not turn:
        yield enumeration.head_start(scope)
    yield enumeration.advance(scope, min(FIRST_PORTION * (turn + 1), LARGEST_PORTION), charge)


def aims(goal: Goal) -> list[Ints]:
    """The cells to explain: all that the canvas has wrong, lest a bad start mislead, and what is left of them."""
    whole = goal.left is None or "residual" in goal.search.without or (goal.left == goal.layout.wrong).all()
    return [goal.layout.wrong] if whole or goal.left is None else [goal.layout.wrong, goal.left]


@method()
def enumerated_outputs(goal: Goal) -> Work:
    return enumerated(goal, Role.OUTPUT)


@method()
def enumerated_features(goal: Goal) -> Work:
    return enumerated(goal, Role.FEATURE) if goal.aligned else iter(())


def _head_start(goal: Goal, role: Role) -> Enumeration:
    if role is Role.FEATURE:
        level_features(goal, 1)
    else:
        _ = goal.bank["WHOLE_IMAGE"], goal.aligned or sized_bank(goal)
    return Enumeration(role, goal.bank, goal.search.allowance)


def _plugin_fields(enumeration: Enumeration, found: Candidates, nodes: Ints) -> list[Learned]:
    """`useful` does not try the levels of a field, so the first ones that a plugin gives are taken on trust."""
    plugins = [name for name, primitive in PRIMITIVES.items() if primitive.custom and primitive.result is FIELD]
    first = enumeration.made_by(plugins, nodes)[:PLUGIN_FIELDS]
    return [Learned(one.term, one.bits, Reading.FIELD, 1) for one in found.entries(first)]


def enumerated(goal: Goal, role: Role, start: Start = _head_start, **facts: float) -> Work:
    enumeration = None
    for turn in count():
        plugins = turn < 3 and not goal.route and has_plugins()
        yield Step(f"enumerated {role}s", {"turn": math.log2(1 + turn), "plugins": plugins, **progress(goal), **facts})
        enumeration, scope, features = enumeration or start(goal, role), goal.problem.scope, list[Learned]()
        with scope.arena.temporary():
            for found, nodes in lots(enumeration, scope, turn, goal.search.charge):
                promising = try_images(goal, found)
                if role is Role.OUTPUT:
                    enumeration.promote(nodes[promising[:PROMOTED]])
                for wanted in aims(goal) if goal.aligned else ():
                    best = useful(goal.layout, found, wanted, KEPT_FEATURES)
                    goal.search.charge(len(nodes) // 4)
                    enumeration.promote(nodes[best.indexes[:PROMOTED]])
                    features += [Learned(one.term, one.bits, reading, 1) for one, reading in best.features]
                features += _plugin_fields(enumeration, found, nodes) if goal.aligned else ()
        learn_and_paint(goal, features, effort=1)
        if enumeration.ended:
            return
