"""Sequences: the output as a list in a layout. Where no recipe makes its members, they are the examples of a goal."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from kernel.bank.entries import Candidates, Entry, entry
from kernel.dsl.terms import BACKGROUND, GRID, INPUT, IT, Term, call, let, literal
from kernel.fit.object_set import ObjectSet, manageable, member_counts
from kernel.fit.problem import Examples, Problem, backgrounds, grids_of, numbers
from kernel.fit.sequences import Order, Reading, Source, laid_out, read
from kernel.goals.fitters.images import sized_bank, try_images
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.last_steps import output_bank
from kernel.prior import costs

SOURCES, TOUCHING_SOURCES = 6, 3
"""How many lists of the input are tried for each reading of the outputs, and without one."""
MOST_PROGRAMS, MOST_POSED = 120, 3
LIKENESS_BITS = 40
"""What it is taken to cost to make members that have nothing in common with their sources."""
MOST_RULE_BITS = 24
_MEMBER = call("at_origin", call("fill", IT, BACKGROUND))


@method()
def sequences(goal: Goal) -> Work:
    if {"members", "round", "canvas", "context"} & set(goal.route):
        return
    if goal.aligned and not _is_reordered(goal):
        return
    yield Step("sequences", {"cells": math.log2(goal.problem.output_shapes.prod(axis=1).mean()) / 3 - 2})
    problem, bank = goal.problem, output_bank(goal, goal.problem.outputs, "LAYERS")
    lists = [
        one
        for one in (*bank["SOURCE"], *_shown(goal))
        if member_counts(problem, one).all() and manageable(problem, one)
    ]
    by_counts: dict[tuple[int, ...], list[Entry]] = defaultdict(list)
    for one in lists:
        by_counts[_counts(problem, one)].append(one)
    problem.charge(4 * len(lists))
    sizes = [entry(problem.scope, call("size", GRID))] if goal.aligned else sized_bank(goal)["SIZE"][:1]
    source, programs, likely = cache(partial(Source, problem)), list[Term](), list[tuple[float, Reading, Order]]()
    for members in bank["READING"]:
        counts = _counts(problem, members)
        if max(counts) > 1 and counts in by_counts and (reading := read(problem, members, sizes)):
            for layers in by_counts[counts][:SOURCES]:
                programs += source(layers).programs(reading)
                if not goal.aligned:
                    likeness, order = source(layers).likeliest_order(reading)
                    likely.append((likeness, reading, order))
    for layers in () if goal.aligned else _as_large(goal, lists)[:TOUCHING_SOURCES]:
        programs += source(layers).unchanged()
    programs = sorted(dict.fromkeys(programs), key=costs.bits)[:MOST_PROGRAMS]
    problem.charge(20 * len(programs))
    try_images(goal, Candidates.of([entry(problem.scope, term) for term in programs]))
    likely.sort(key=lambda found: found[2].bits + costs.bits(found[1].layout) - LIKENESS_BITS * found[0])
    for rank, (likeness, reading, order) in enumerate(likely[:MOST_POSED]):
        yield _pose(goal, reading, order, rank=rank, likeness=likeness)


def _is_reordered(goal: Goal) -> bool:
    """Whether each output has the cells of its input. Other lists on a ground of that size are reached by placing."""
    pairs = zip(goal.examples.inputs, goal.examples.outputs, strict=False)
    return all(np.array_equal(np.sort(source, None), np.sort(output, None)) for source, output in pairs)


def _shown(goal: Goal) -> Iterator[Entry]:
    """Lists of the objects whose colours the outputs have, where a short rule tells them from the others."""
    problem, outputs = goal.problem, goal.examples.outputs
    for layers in (one for one in goal.bank["SOLIDS"] if manageable(problem, one)):
        objects = ObjectSet(problem, layers, goal.traits)
        hues = objects.numbers([entry(objects.scope, call("colour_of", IT, literal("main")))])[0, : objects.trained]
        shown = np.array([hue in outputs[pair] for hue, pair in zip(hues, objects.owners, strict=False)])
        if 2 * problem.pairs <= shown.sum() < len(shown):
            right, wrong = objects.bitset(np.array([shown, ~shown]))
            for rule in objects.rules(right, wrong, 0)[:1]:
                if rule.bits <= MOST_RULE_BITS and (objects.members(rule) == shown).all():
                    yield entry(problem.scope, objects.each(IT, rule))


def _counts(problem: Problem, layers: Entry) -> tuple[int, ...]:
    return tuple(member_counts(problem, layers)[: problem.pairs].tolist())


def _as_large(goal: Goal, lists: list[Entry]) -> list[Entry]:
    """The lists whose members have as many cells in all as the outputs have on their background."""
    problem, scope = goal.problem, goal.problem.scope
    ground, area = scope.value(BACKGROUND), scope.value(literal("area"))
    images = [*(scope.apply("union", one.value) for one in lists), problem.outputs]
    areas = [scope.apply("measure", scope.apply("strip", image, ground), area) for image in images]
    problem.charge(3 * len(images))
    found = numbers(problem.words, np.array(areas), problem.pairs)
    return [lists[at] for at in np.flatnonzero((found[:-1] == found[-1]).all(axis=1)).tolist()]


def _pose(goal: Goal, reading: Reading, order: Order, **facts: float) -> Goal:
    problem = goal.problem
    inner = problem.scope.each(IT.data, problem.scope.run(order.term))
    assert inner.loop is not None
    inputs = grids_of(inner, inner.value(_MEMBER), inner.size)
    examples = Examples(inputs, reading.members, problem.origins[inner.loop.owners])
    wrap = partial(_each, reading.layout, order.term)
    return goal.reduced("members", examples, backgrounds(inputs)[0], wrap, costs.bits(wrap(INPUT)), **facts)


def _each(layout: Term, layers: Term, body: Term) -> Term:
    return laid_out(layout, layers, let(INPUT.data, _MEMBER, body))
