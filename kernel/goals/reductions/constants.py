"""Constants first: solve each pair alone with literal arguments, then explain the literals."""

from kernel.bank.entries import Candidates
from kernel.bank.enumeration import Enumeration
from kernel.dsl.terms import Term
from kernel.fit.bitsets import Reading
from kernel.fit.unknowns import Pools, Unknowns
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.enumeration import aims
from kernel.goals.fitters.images import try_images
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs
from kernel.prior.parts import Role

LEVELS = ("PAIR_FAMILY", "FURTHER_PAIR_FAMILY")
POOLS = Pools("PAIR_NUMBER", "PAIR_DIRECTION", "PAIR_TURN", "PAIR_VECTOR", "PAIR_PIECE_VECTOR")
ENUMERATED_OFFSETS = 20_000


@method()
def constants(goal: Goal) -> Work:
    if not goal.aligned:
        return
    moves = False
    for level, pool in enumerate(LEVELS):
        yield Step(f"constants {level}", {**progress(goal), "moves": moves})
        moves |= _paint(goal, _unknowns(goal), pool)
    if moves and "enumeration" not in goal.search.without:
        yield Step("enumerated offsets", progress(goal))
        unknowns, enumeration = _unknowns(goal), _head_start(goal)
        with goal.search.arena.temporary():
            unknowns.add_vectors(enumeration.advance(goal.problem.scope, ENUMERATED_OFFSETS, goal.search.charge)[0])
        _paint(goal, unknowns, LEVELS[0])


def _unknowns(goal: Goal) -> Unknowns:
    return Unknowns(goal.problem, goal.layout, goal.bank, POOLS, goal.problem.charge)


def _head_start(goal: Goal) -> Enumeration:
    _ = goal.bank[POOLS.vectors], goal.bank[POOLS.numbers], goal.bank["BOX"]
    return Enumeration(Role.OFFSET, goal.bank, goal.search.allowance)


def _paint(goal: Goal, unknowns: Unknowns, pool: str) -> bool:
    """Try the members that fit as whole images and as features. Returns whether there are any."""
    if found := [one for wanted in aims(goal) for one in unknowns.solved(pool, wanted)]:
        try_images(goal, Candidates.of(found))
        images = [Learned(one.term, one.bits, Reading.IMAGE, 1) for one in found]
        vacated = [Learned(term, costs.bits(term), Reading.MASK, 1) for term in (_unmoved(one.term) for one in found)]
        learn_and_paint(goal, images + vacated, effort=1)
    return bool(found)


def _unmoved(image: Term) -> Term:
    return _unmoved(image.args[0]) if image.op in ("move", "centred", "roll", "turn", "scale") else image
