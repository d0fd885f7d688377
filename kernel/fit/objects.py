"""Object rules: find the actions that explain what changed around each object, then learn which objects take them."""

from bisect import insort
from collections.abc import Callable

import numpy as np

from kernel.bank.bank import Bank, Entry, entry, shortest
from kernel.dsl.piece import Ints
from kernel.dsl.terms import GRID, IT, Term, call, for_each
from kernel.dsl.types import IMAGE
from kernel.fit.bitsets import Reading
from kernel.fit.cells import Easel
from kernel.fit.crowd import Crowd, manageable
from kernel.fit.jury import Jury, Option
from kernel.fit.learner import RULE_BITS, Rule
from kernel.fit.object_recipes import SEGMENTATIONS
from kernel.fit.rivals import RIVALS

ROUNDS = 5
PROPOSED = 4
"""How many rules each round hands on, besides the rivals of the best."""
COATS = 16
SHORTEST_CONDITION = 5
MASK_BITS = 8
"""A mask repeats the conditions of its image, which a program pays for once."""


def _sides(crowd: Crowd, option: Option) -> tuple[Ints, Ints]:
    """The objects on which an option is right, and those on which it is wrong."""
    right, wrong = crowd.bitset(np.array([option.verdict > 0, option.verdict < 0]))
    return right, wrong


def _proposals(crowd: Crowd, groups: list[list[Option]]) -> list[tuple[Term, Rule]]:
    """The actions and conditions that mend most for their length; then the rivals of the first."""
    ranked: list[tuple[float, int, Rule]] = []
    for index, (option, *_) in enumerate(groups):
        least = option.bits + RULE_BITS + SHORTEST_CONDITION * (option.verdict.min() < 0)
        if len(ranked) < PROPOSED or option.verdict.clip(0).sum() / least > -ranked[PROPOSED - 1][0]:
            for rule in crowd.rules(*_sides(crowd, option), option.bits):
                insort(ranked, (-option.verdict[crowd.members(rule)].sum() / rule.bits, index, rule))
    crowd.charge(len(groups))
    proposals = [(groups[index][0].term, rule) for _, index, rule in ranked[:PROPOSED]]
    for _, index, rule in ranked[:1]:
        first, *alike = groups[index]
        proposals += [(other.term, rule) for other in alike[:RIVALS]]
        proposals += [(first.term, rival) for rival in crowd.rivals(rule, *_sides(crowd, first))[:RIVALS]]
    return proposals


def _rules(jury: Jury, actions: list[Entry], wanted: Ints) -> tuple[list[Term], list[Term]]:
    """Images that rules paint, and masks of the objects that they act on. Each round aims at what is left."""
    easel, crowd, images, masks = jury.easel, jury.crowd, list[Term](), list[Term]()
    for _ in range(ROUNDS):
        groups, actions = jury.options(actions, wanted) if actions and wanted.any() else ([], [])
        if not (best := _proposals(crowd, groups)):
            break
        painted = [call("place", GRID, crowd.each(term, rule)) for term, rule in best]
        images += painted
        masks += [call("place", GRID, crowd.each(IT, rule)) for _, rule in best if rule.literals]
        wanted = easel.unexplained([entry(easel.scope, painted[0])], wanted)
    return list(dict.fromkeys(images)), list(dict.fromkeys(masks))


def _coats(jury: Jury, actions: list[Entry], wanted: Ints) -> list[tuple[Term, Reading]]:
    """What actions paint when every object takes them. Cell rules can trim one that paints too much."""
    easel, crowd, painted = jury.easel, jury.crowd, list[Entry]()
    for value, bits, term in actions:
        layers, _ = crowd.scope.collect((value, IMAGE))
        painted.append(Entry(easel.scope.apply("place", easel.canvas.value, layers), bits, term))
        crowd.charge(1)
    return [
        (call("place", GRID, for_each(IT.data, crowd.layers.term, one.term)), reading)
        for found, reading in easel.useful(shortest(painted), COATS, wanted)
        for one in found
    ]


def segmentations(easel: Easel, pool: str) -> list[Entry]:
    """The manageable layers of the pool `PLAIN`, or those that `FURTHER` adds."""
    bank = Bank(easel.scope, SEGMENTATIONS, {}, easel.problem.charge)
    earlier = {one.value for one in bank["PLAIN"] if pool != "PLAIN"}
    return [one for one in bank[pool] if one.value not in earlier and manageable(easel.scope, one, easel.problem.pairs)]


def add_object_rules(
    easel: Easel, layers: Entry, actions: Callable[[Jury], list[Entry]], wanted: Ints, with_coats: bool = False
) -> None:
    """Give the easel what rules over the objects of `layers` paint, for cell rules to stack."""
    with easel.scope.arena.temporary():
        jury = Jury(easel, layers)
        stock = actions(jury)
        images, masks = _rules(jury, stock, wanted)
        coats = _coats(jury, stock, wanted) if with_coats else []
    for term, reading in [*coats, *((image, Reading.IMAGE) for image in images)]:
        easel.add([entry(easel.scope, term)], reading)
        easel.problem.charge(8)
    easel.add([Entry(easel.scope.value(term), MASK_BITS, term) for term in masks], Reading.MASK)
