"""Evolution inside the full method: populations breed the parts of a program, and the fitters finish their best."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from kernel.bank.entries import Candidates, entry
from kernel.breeding.cases import making, painting
from kernel.breeding.island import Island
from kernel.dsl.piece import Ints
from kernel.dsl.sites import kind_of
from kernel.dsl.terms import GRID, IT, VARIABLES, Term, call, for_each, literal
from kernel.dsl.types import COLOUR
from kernel.evolution.genome import below
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading
from kernel.fit.cell_rules import BLANK
from kernel.fit.object_set import manageable
from kernel.goals.fitters.cells import learn_and_paint, level_features, progress
from kernel.goals.fitters.images import sized_bank, try_images
from kernel.goals.fitters.objects import MASK_BITS, rules_over, scoring
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.grid import COLOURS
from kernel.prior import costs

FIRST_VISIT, VISIT_GROWTH = 16_000, 5000
"""The evaluations between two refits. The agenda's weights take an island's work to go with the square of its turn."""
ELITE, LOOPS_REFITTED = 5, 3
MAX_IMMIGRANTS = 400
NOTABLE_RISE = 0.02
NEW_AIM = 0.7
"""What the best partial program leaves becomes an aim once it shares less than this with every other."""
MAX_AIMS = 5
LEFT_BITS = 100
"""What mending all of the canvas's errors is taken to cost, in choosing that program."""


@method("image-island")
def evolved_outputs(goal: Goal) -> Work:
    return iter(()) if goal.aligned else _island(goal, None, "outputs")


@method("cell-island")
def evolved_changes(goal: Goal) -> Work:
    """One island for all that the canvas has wrong, and further ones for what short partial programs leave."""
    if not goal.aligned:
        return
    yield Step("aims of evolution", progress(goal))
    aims, seen = [_drawn(goal, goal.layout.wrong)], 0
    if aims[0].any():
        yield _island(goal, aims[0], "changes")
    while len(aims) < MAX_AIMS and "residual" not in goal.search.without:
        if len(goal.partials) > seen:
            seen, most = len(goal.partials), bitsets.count(goal.layout.wrong)
            best = min(goal.partials.values(), key=lambda fit: fit.bits + LEFT_BITS * fit.errors / most)
            left = _drawn(goal, goal.layout.everything & ~_right(goal, best.term))
            if _is_general(goal, left) and all(_shared(left, aim) < NEW_AIM for aim in aims):
                aims.append(left)
                facts = {"left": best.errors / most, "partial": best.bits / 30 - 1}
                yield _island(goal, left, "residual", rank=math.log2(len(aims) - 1), **facts)
        yield None


def _right(goal: Goal, image: Term) -> Ints:
    with goal.search.arena.temporary():
        (right,), _ = goal.layout.compare(goal.layout.rows([goal.problem.scope.value(image)], False))
    return right


def _drawn(goal: Goal, cells: Ints) -> Ints:
    """Without those that are erased, unless all are. They are seldom the hard part, and would drown the others."""
    return drawn if (drawn := cells & ~_right(goal, BLANK)).any() else cells


def _is_general(goal: Goal, cells: Ints) -> bool:
    """Errors in a few pairs only are the mark of an accident."""
    origins = goal.layout.origins
    return len(set(origins[cells != 0].tolist())) >= 0.7 * len(set(origins.tolist()))


def _shared(one: Ints, other: Ints) -> float:
    return bitsets.count(one & other) / bitsets.count(one | other)


def _founded(goal: Goal, wanted: Ints | None) -> tuple[Island, list[Term]]:
    """A new island, and the recipes' expressions that it starts from."""
    problem, size = goal.problem, call("size", GRID)
    if wanted is None:
        cases, size = making(problem), next((one.term for one in sized_bank(goal)["SIZE"]), size)
        founders = [one.term for pool in ("WHOLE_IMAGE", "SIZED_IMAGE") for one in goal.bank[pool]]
    else:
        cases = painting(goal.layout, problem.pairs, wanted)
        founders = [one.term for one, reading in level_features(goal, 1) if reading != Reading.FIELD]
    colours = [*problem.palette(problem.canvas), *problem.palette(problem.outputs)] or range(len(COLOURS))
    with np.errstate(over="ignore"):
        seed = int(below(goal.search.random, 1 << 30))
    return Island(cases, colours, size, seed, loops="object-island" not in goal.search.without), founders


def _immigrants(goal: Goal) -> Iterator[list[Term]]:
    """Each time, what the goal has found since: features, whole images, and the rules of partial programs."""
    news = images = partials = 0
    while True:
        fresh = min(goal.news - news, len(goal.learned), MAX_IMMIGRANTS)
        found = [one.term for one in goal.learned[len(goal.learned) - fresh :]]
        found += [one.term for one in goal.images.kept[images:][-MAX_IMMIGRANTS:]]
        lists = [term for term in [*goal.partials][partials:][-MAX_IMMIGRANTS:] if term.op == "paint"]
        news, images, partials = goal.news, len(goal.images.kept), len(goal.partials)
        yield [*found, *(_coat(rule) for term in lists for rule in term.args[1:])]


def _coat(rule: Term) -> Term:
    """What a cell rule paints."""
    coat, *conditions = rule.args
    coat = call("wash", GRID, coat) if kind_of(coat, VARIABLES) is COLOUR else coat
    for one in conditions:
        coat = call("without", coat, *one.args) if one.op == "not" else call("only", coat, one)
    return coat


def _island(goal: Goal, wanted: Ints | None, aim: str, **facts: float) -> Work:
    island, immigrants, risen, highest = None, _immigrants(goal), 0, 0.0
    for turn in count():
        facts |= {"turn": math.log2(1 + turn), "stalled": math.log2(1 + turn - risen), **progress(goal)}
        yield Step(f"evolve {aim}", dict(facts))
        island, founders = (island, []) if island else _founded(goal, wanted)
        joining = (term for term in dict.fromkeys([*founders, *next(immigrants)]) if term.args)
        work = FIRST_VISIT + turn * VISIT_GROWTH
        island.evolve(goal.problem, joining, work, select="breeding" not in goal.search.without)
        _finish(goal, island.programs(island.population.elite(ELITE)), wanted)
        share, bits = island.population.best
        risen, highest = (turn + 1, share) if share > highest + NOTABLE_RISE else (risen, highest)
        facts |= {"credit": share, "length": bits / 40}


def _finish(goal: Goal, elite: Sequence[Term], wanted: Ints | None) -> None:
    with goal.search.arena.temporary():
        try_images(goal, Candidates.of([entry(goal.problem.scope, term) for term in elite]))
    if wanted is not None:
        features = [Learned(term, costs.bits(term), Reading.IMAGE, 1) for term in elite]
        learn_and_paint(goal, features + _object_features(goal, elite, wanted), 1, 1)


def _acting(layers: Term, body: Term) -> Learned:
    """The objects for which `body` is defined: where they move, a rule has to erase them."""
    mask = call("place", GRID, for_each(IT.data, layers, call("when", IT, call("measure", body, literal("area")))))
    return Learned(mask, MASK_BITS + costs.bits(mask) // 5, Reading.MASK, 1)


def _object_features(goal: Goal, elite: Sequence[Term], wanted: Ints) -> list[Learned]:
    """What object rules make of the bodies of the loops: they find the inks, and which objects act."""
    bodies, features = defaultdict[Term, list[Term]](list), list[Learned]()
    for term in elite if "objects" not in goal.search.without else ():
        if term.op == "place" and term.args[1].op == "for_each":
            layers, body = term.args[1].args
            bodies[layers].append(body)
            features += [_acting(layers, body)] * (body != IT)
    for layers in list(bodies)[:LOOPS_REFITTED]:
        if manageable(goal.problem, entry(goal.problem.scope, layers)):
            with scoring(goal, layers) as scorer:
                actions = [entry(scorer.objects.scope, body) for body in bodies[layers]]
                features += rules_over(goal, scorer, actions, wanted, with_coats=False)[0]
    return features
