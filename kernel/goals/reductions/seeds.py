"""Seeds: new paint as lines, haloes or whole objects that spread from a few cells. Conditions then find those cells."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from kernel.bank.entries import Candidates, entry
from kernel.dsl.piece import CLEAR, Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import GRID, IT, Term, call, for_each, literal, name, substituted
from kernel.dsl.types import DIRECTIONS, IMAGE
from kernel.fit.bitsets import Reading, pack, unpack
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import CellRules, confined
from kernel.fit.features import pooled, useful
from kernel.fit.witnesses import Demand, witnessed
from kernel.goals.fitters.cells import learn_and_paint, level_features, progress
from kernel.goals.fitters.enumeration import aims
from kernel.goals.fitters.families import FIELDS, passing_bank
from kernel.goals.fitters.objects import segmentations
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method

SEEDS = name("seeds")
PROBES = 8
"""So many of each pair's wanted cells are traced back to their seeds."""
LEAST_SHARE, LEAST_TRACED = 0.5, 3
"""Of those that want one ink, so many must have a seed that would spoil nothing."""
MOST_TRACES, RIVALS, MOST_FEATURES = 40, 3, 12


class Spread(NamedTuple):
    forward: Term
    """From seeds, to the cells that they reach."""
    backward: Term
    """From cells, to the seeds that would reach them."""


class Trace(NamedTuple):
    spread: Term
    demand: Demand
    """A group has the seeds that would mend one wanted cell."""
    share: float
    """About how much of what is wanted it could mend."""


@method()
def seeds(goal: Goal) -> Work:
    for level in (1, 2) if goal.aligned and goal.layout.wrong.any() else ():
        yield Step(f"seeds {level}", progress(goal))
        usual, spreads = level_features(goal, level), [*_spreads(goal)]
        with passing_bank(goal) as bank:
            traces = [one for wanted in aims(goal) for one in _traces(goal, spreads, wanted)]
            if not traces:
                return
            rules = CellRules(goal.problem, goal.layout, usual + pooled(bank, [FIELDS] if level > 1 else []))
            terms = [
                substituted(spread, {SEEDS: reduce(confined, conditions, GRID)})
                for spread, demand, _ in sorted(traces, key=lambda one: -one.share)[:MOST_TRACES]
                for conditions in witnessed(rules, demand, RIVALS)
            ]
            images = Candidates.of([entry(bank.scope, term) for term in dict.fromkeys(terms)])
            best = [one for aim in aims(goal) for one, _ in useful(goal.layout, images, aim, MOST_FEATURES).features]
        learn_and_paint(goal, [Learned(one.term, one.bits, Reading.IMAGE, 1) for one in best], 1, 1)


def _spreads(goal: Goal) -> Iterator[Spread]:
    holds = call("when", IT, call("measure", call("only", SEEDS, IT), literal("area")))
    regions = [*segmentations(goal, "PLAIN_OBJECTS"), *goal.bank["GROUND"], *goal.bank["LATTICE"]]
    both_ways = [
        *(call("beams", SEEDS, literal(axes)) for axes in ("vertical", "horizontal", "straight", "diagonal")),
        *(call("grow", SEEDS, literal(axes)) for axes in ("straight", "around", "diagonal")),
        *(call("place", GRID, for_each(IT.data, layers.term, holds)) for layers in regions),
    ]
    yield from (Spread(term, term) for term in both_ways)
    for at, direction in enumerate(DIRECTIONS):
        yield Spread(*(call("seen", SEEDS, literal(way)) for way in (direction, DIRECTIONS[at ^ 1])))


def _traces(goal: Goal, spreads: list[Spread], wanted: Ints) -> Iterator[Trace]:
    layout, cells = goal.layout, np.flatnonzero(unpack(wanted))
    lots = np.split(cells, np.flatnonzero(np.diff(layout.owners[cells // 64])) + 1)
    lots = [lot[np.linspace(0, len(lot) - 1, min(PROBES, len(lot))).astype(int)] for lot in lots]
    # The pairs do not meet, so one image carries a probe of each.
    probes, turns = np.concatenate(lots), np.concatenate([np.arange(len(lot)) for lot in lots])
    probing = [_seeded(goal, probes[turns == turn]) for turn in np.unique(turns)]
    same_pair = layout.owners[probes // 64, None] == layout.owners
    spoiling = [_seeded(goal, _spoilt(layout, wanted, inked)) for inked in layout.by_colour]
    inks = np.searchsorted(layout.colours, layout.target[0, probes])
    own_ink = pack(layout.rows([goal.problem.canvas], False) == layout.colours[:, None])
    for forward, backward in spreads:
        sources, barred = _reached(layout, backward, probing)[turns] * same_pair, _reached(layout, backward, spoiling)
        goal.search.charge(3 * (len(probing) + len(spoiling)))
        demands = [Demand(sources[inks == ink], barred[ink]) for ink in np.unique(inks)]
        if len(demands) > 1:  # Seeds may also spread their own colour, or leave the ink to a rule.
            demands.append(Demand(sources & own_ink[inks], ~np.bitwise_or.reduce(own_ink & ~barred)))
            demands.append(Demand(sources, np.bitwise_and.reduce(barred)))
        for groups, bad in demands:
            allowed, bad = (groups & ~bad)[(groups & ~bad).any(axis=1)], bad & layout.everything
            if len(allowed) >= max(LEAST_SHARE * len(groups), LEAST_TRACED) and bad.any():
                share = len(allowed) ** 2 / len(groups) / len(probes)
                yield Trace(forward, Demand(np.unique(allowed, axis=0), bad), share)


def _spoilt(layout: CellLayout, wanted: Ints, inked: Ints) -> Ints:
    """The unchanged cells that an ink would spoil, even if a rule confined it to the figure or the background."""
    own = wanted & inked if (wanted & inked).any() else wanted
    region = next(one for one in (~layout.figure, layout.figure, layout.everything) if not (own & ~one).any())
    return np.flatnonzero(unpack(layout.everything & ~layout.wrong & region & ~inked))


def _seeded(goal: Goal, cells: Ints) -> Scope:
    """The goal's scope, in which `seeds` has these training cells."""
    layout, scope = goal.layout, goal.problem.scope
    row = np.full(64 * len(layout.valid), CLEAR, np.uint8)
    row[cells] = 1
    grids = [row[start : start + height * width].reshape(height, width) for start, height, width in layout.frames]
    return scope.bind(SEEDS.data, (scope.arena.grids(grids), IMAGE))


def _reached(layout: CellLayout, spread: Term, scopes: list[Scope]) -> Ints:
    return pack(layout.rows([scope.value(spread) for scope in scopes], False) != CLEAR)
