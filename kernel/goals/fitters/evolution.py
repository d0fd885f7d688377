"""Evolution inside the full method: populations breed the parts of a program, and the fitters finish their best."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from kernel.bank.entries import Candidates, entry
from kernel.breeding.cases import Cases, making, painting
from kernel.breeding.population import Population
from kernel.dsl.piece import Ints
from kernel.dsl.terms import GRID, IT, Term, call, for_each, literal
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
from kernel.prior import costs

VISIT, LONGEST_VISIT = 20_000, 80_000
"""The evaluations between two refits, at first and at most."""
ELITE, LOOPS_REFITTED = 5, 3
NEWEST_SEEDS = 400
NEW_AIM = 0.7
"""What the best partial program leaves becomes an aim once it shares less than this with every other."""
MAX_AIMS = 5
LEFT_BITS = 100
"""What mending all of the canvas's errors is taken to cost, in choosing that program."""
DEBUG = []
_AREA = literal("area")


@method()
def evolution(goal: Goal) -> Work:
    if not goal.aligned:
        yield _island(goal, None, "outputs")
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


def _populate(goal: Goal, wanted: Ints | None) -> Population:
    problem, size = goal.problem, call("size", GRID)
    if wanted is None:
        cases: Cases = making(problem)
        size = next((one.term for one in sized_bank(goal)["SIZE"]), size)
        seeds = [one.term for pool in ("WHOLE_IMAGE", "SIZED_IMAGE") for one in goal.bank[pool]]
    else:
        cases = painting(goal.layout, problem.pairs, wanted)
        seeds = [one.term for one, reading in level_features(goal, 1) if reading != Reading.FIELD]
    colours = [*problem.palette(problem.canvas), *problem.palette(problem.outputs)]
    with np.errstate(over="ignore"):
        population = Population(cases, colours or [1], size, int(below(goal.search.random, 1 << 30)))
    population.admit(problem, [term for term in seeds if term.args])
    return population


def _island(goal: Goal, wanted: Ints | None, aim: str, **facts: float) -> Work:
    population, select = None, "breeding" not in goal.search.without
    news, images, risen, standing = 0, 0, 0, 0.0
    for turn in count():
        facts |= {"turn": math.log2(1 + turn), "stalled": math.log2(1 + turn - risen), **progress(goal)}
        yield Step(f"evolve {aim}", dict(facts))
        population = population or _populate(goal, wanted)
        if not turn:
            DEBUG.append((goal, aim, population))
        learned = goal.learned[max(len(goal.learned) - min(goal.news - news, NEWEST_SEEDS), 0) :]
        others = [one.term for one in (*learned, *goal.images.kept[images:][-NEWEST_SEEDS:]) if one.term.args]
        with goal.search.arena.temporary():
            population.admit(goal.problem, list(dict.fromkeys(others)))
            arrays, work = population.arrays(goal.problem), 0
            while work < min(VISIT * (1 + turn / 4), LONGEST_VISIT):
                work += population.advance(goal.problem, arrays, select)
        _refit(goal, population, wanted)
        news, images, (share, bits) = goal.news, len(goal.images.kept), population.best
        risen, standing = (turn + 1, share) if share > standing + 0.02 else (risen, standing)
        facts |= {"credit": share, "length": bits / 40}


def _refit(goal: Goal, population: Population, wanted: Ints | None) -> None:
    if not (elite := population.elite(ELITE)):
        return
    problem = goal.problem
    with goal.search.arena.temporary():
        try_images(goal, Candidates.of([entry(problem.scope, term) for term in elite]))
    if wanted is not None:
        features = [Learned(term, costs.bits(term), Reading.IMAGE, 1) for term in elite]
        learn_and_paint(goal, features + _object_features(goal, elite, wanted), 1, 1)


def _object_features(goal: Goal, elite: Sequence[Term], wanted: Ints) -> list[Learned]:
    """What object rules make of the bodies of the loops: they find the inks, and which objects act."""
    bodies, features = defaultdict[Term, list[Term]](list), list[Learned]()
    for term in elite if "objects" not in goal.search.without else ():
        if term.op == "place" and term.args[1].op == "for_each":
            layers, body = term.args[1].args
            bodies[layers].append(body)
            acting = call("place", GRID, for_each(IT.data, layers, call("when", IT, call("measure", body, _AREA))))
            features.append(Learned(acting, MASK_BITS + 4, Reading.MASK, 1))
    for layers in list(bodies)[:LOOPS_REFITTED]:
        if manageable(goal.problem, entry(goal.problem.scope, layers)):
            with scoring(goal, layers) as scorer:
                actions = [entry(scorer.objects.scope, body) for body in bodies[layers]]
                features += rules_over(goal, scorer, actions, wanted, with_coats=False)[0]
    return features
