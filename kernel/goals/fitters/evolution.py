"""Evolution inside the full method. An individual is one expression, rewarded for what it explains.

Each island has its own scope, leaves and fitness. Its winners join the features, and a refit follows.
"""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice

import numpy as np

from kernel.bank.entries import Candidates, Charge, Entry, bits_of, entry, shortest, values_of
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import FIGURE, GRID, IT, Term
from kernel.evolution import loop
from kernel.evolution.genome import below, phenotype, tabulate
from kernel.evolution.grammar import Production, derive
from kernel.evolution.operators import Errors
from kernel.fit import bitsets
from kernel.fit.bitsets import Reading
from kernel.fit.distances import distances, mismatch
from kernel.fit.features import useful
from kernel.fit.object_rules import object_rules
from kernel.goals.fitters.cells import learn_and_paint, level_features
from kernel.goals.fitters.enumeration import aims
from kernel.goals.fitters.images import try_images
from kernel.goals.fitters.objects import as_features, scoring, segmentations, stock
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method

WINNERS = 40
INDIVIDUALS = 6000
"""How many an island breeds before a refit."""
LENGTH_SCALE = 60
"""A genome of so many genes must explain twice as much as a bare leaf."""

Leaves = Mapping[str, Iterable[Entry]]
"""For some non-terminals, the bank's entries that they may stand for."""


def _visits(goal: Goal, island: str) -> Iterator[Step]:
    return (Step(island, {"turn": math.log2(1 + turn)}) for turn in (count() if len(goal.route) < 2 else ()))


def _random(goal: Goal, limit: int) -> int:
    with np.errstate(over="ignore"):
        return int(below(goal.search.random, limit))


def _aim(goal: Goal) -> Ints:
    return aims(goal)[-bool(_random(goal, 3))]


def _evolve(
    goal: Goal, scope: Scope, leaves: Leaves, fitness: loop.Fitness, charge: Charge, individuals: int
) -> list[Entry]:
    """The best individuals on each case and in all. The bank's entries take the place of the input."""
    grammar, known, search = derive(), dict[Term, int](), goal.search
    for symbol, entries in leaves.items():
        chosen = shortest(entries)
        known |= {one.term: one.value for one in chosen}
        if chosen:
            grammar[f"Known{symbol}"] = [Production(leaf=one.term, weight=1 + 48 // (one.bits + 2)) for one in chosen]
            others = [one for one in grammar[symbol] if one.leaf is None]
            grammar[symbol] = [Production((f"Known{symbol}",), weight=sum(one.weight for one in others)), *others]
    tables, select, seen = tabulate(grammar), "breeding" not in search.without, []
    with scope.arena.temporary():
        run = loop.run(tables, scope, fitness, search.evolution, search.random, select=select, known=known)
        for generation in islice(run, math.ceil(individuals / search.evolution.population)):
            seen.append(loop.fittest(generation, WINNERS))
            charge(len(generation.values))
    best = loop.fittest(loop.joined(seen), WINNERS).individuals if seen else ()
    return [entry(scope, phenotype(one, tables)) for one in best]


@method("cell-island")
def cell_island(goal: Goal) -> Work:
    """Masks and images for cell rules."""
    for step in _visits(goal, "cell island") if goal.aligned else ():
        yield step
        wanted, bank = _aim(goal), goal.bank

        def fitness(values: Ints, lengths: Ints, wanted: Ints = wanted) -> Errors:
            return -goal.layout.explain(values, wanted) / (LENGTH_SCALE + lengths[:, None])

        pictures = [one for one, reading in level_features(goal, 1) if reading != Reading.FIELD]
        helpful = [one for one, _ in useful(goal.layout, Candidates.of(pictures), wanted, 24).features]
        leaves = {
            "Image": [entry(bank.scope, GRID), *bank["SUBJECT"], *bank["SPECIAL"], *helpful],
            "Layers": bank["REGIONS"],
            "Colour": bank["KEY_COLOUR"],
        }
        winners = _evolve(goal, bank.scope, leaves, fitness, goal.search.charge, INDIVIDUALS)
        learn_and_paint(goal, [Learned(one.term, one.bits, Reading.IMAGE, 1) for one in winners], 1, 1)


@method("object-island", "objects")
def object_island(goal: Goal) -> Work:
    """Actions for object rules, under one segmentation."""
    for step in _visits(goal, "object island") if goal.aligned else ():
        yield step
        if not (choices := segmentations(goal, "PLAIN_OBJECTS") * 3 + segmentations(goal, "FURTHER_OBJECTS")):
            return
        learn_and_paint(goal, _evolved_rules(goal, choices[_random(goal, len(choices))].term, _aim(goal)), 1)


def _evolved_rules(goal: Goal, layers: Term, wanted: Ints) -> list[Learned]:
    with scoring(goal, layers) as scorer:
        members, total = scorer.objects, bitsets.count(wanted)

        def fitness(values: Ints, lengths: Ints) -> Errors:
            promise = scorer.scores(values, np.full(len(values), 20), wanted).promise.max(axis=1, keepdims=True)
            return -promise / total / (LENGTH_SCALE + lengths[:, None])

        written, bank = stock(scorer, 0), members.bank
        order = np.argsort(fitness(values_of(written), bits_of(written))[:, 0], kind="stable")
        helpful = [written[at] for at in order[:12].tolist()]
        own = [entry(members.scope, term) for term in (IT, FIGURE)]
        leaves = {
            "Image": own + bank["MARK"] + bank["BODY"] + bank["PARTNER"] + bank["EXEMPLAR"] + helpful,
            "Layers": bank["OTHERS"],
            "Colour": bank["INK"],
            "Direction": bank["AIM"],
            "Number": bank["SMALL_NUMBER"] + bank["OWN_AMOUNT"][:6],
        }
        individuals = max(INDIVIDUALS * 16 // (members.scope.size + 16), INDIVIDUALS // 4)
        winners = _evolve(goal, members.scope, leaves, fitness, members.charge, individuals)
        return as_features(object_rules(scorer, helpful + winners, wanted, goal.max_bits))


@method("image-island")
def image_island(goal: Goal) -> Work:
    """Whole outputs, and canvases for them."""

    def fitness(values: Ints, lengths: Ints) -> Errors:
        problem = goal.problem
        gaps = distances(problem.words, values, problem.outputs, problem.pairs, problem.scope.size)
        open_bits = mismatch(problem.words, values, problem.outputs, problem.pairs)[1]
        pattern = np.where(
            gaps.max(axis=1) <= 1, open_bits / problem.output_shapes.prod(axis=1).sum(), 4 + gaps.max(axis=1)
        )
        return np.column_stack([gaps, pattern]) + lengths[:, None] / (20 * LENGTH_SCALE)

    for step in _visits(goal, "image island"):
        yield step
        bank = goal.bank
        canvases = [entry(bank.scope, one.term) for one, _ in goal.images.canvases()[:8]]
        leaves = {
            "Image": bank["WHOLE_IMAGE"][:80] + canvases,
            "Layers": bank["LAYERS"],
            "Colour": bank["KEY_COLOUR"] + bank["TINT"],
            "Number": bank["SMALL_NUMBER"] + bank["AMOUNT"][:10],
        }
        try_images(goal, Candidates.of(_evolve(goal, bank.scope, leaves, fitness, goal.search.charge, INDIVIDUALS)))
