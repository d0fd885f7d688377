"""Keys: a part of the input says which colour or picture an object stands for."""

import math

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Entries, Entry, entry
from kernel.dsl.printer import text
from kernel.dsl.terms import Term
from kernel.fit.action_scorer import ActionScorer
from kernel.fit.problem import grids_of
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.objects import rules_over, scoring, segmentations
from kernel.goals.goal import Facts, Goal
from kernel.goals.methods import Step, Work, method

SEGMENTATIONS, PICTURES, MOST_ENTRIES = 2, 12, 24
"""How many segmentations are tried, how many pictures of objects go on, and how long a key may be."""
LEAST_SHARE = 0.4
"""Of the wrong cells, an image or a rule must explain this much."""
WINDOW_BITS = 4
"""The window repeats a part of the canvas."""


def with_window(goal: Goal, bank: Bank) -> Bank:
    """`bank`, told where in the input the canvas was cut from."""
    canvas = goal.definitions.canvas
    canvas = canvas.args[0] if canvas.op == "fill" else canvas
    if canvas.op == "at_origin":
        bank.pools["WINDOW"] = [entry(bank.scope, canvas.args[0])._replace(bits=WINDOW_BITS)]
    return bank


def borrowed_inks(goal: Goal) -> set[frozenset[int]]:
    """The colours of each pair's new paint; none, unless its input has them all."""
    if {"context", "blank canvas"} & set(goal.route):
        return set()
    canvases = grids_of(goal.problem.scope, goal.problem.canvas, goal.problem.pairs)
    inks = [frozenset(new[new != old].tolist()) for old, new in zip(canvases, goal.examples.outputs, strict=True)]
    given = all(ink <= set(np.unique(grid).tolist()) for ink, grid in zip(inks, goal.examples.inputs, strict=False))
    return set(inks) if given else set()


def key_facts(goal: Goal) -> Facts:
    """Paint in colours that the canvas lacks must come from outside it."""
    pairs = zip(
        grids_of(goal.problem.scope, goal.problem.canvas, goal.problem.pairs), goal.examples.outputs, strict=True
    )
    return {**progress(goal), "imported": all(np.setdiff1d(new, old).size for old, new in pairs)}


@method()
def keys(goal: Goal) -> Work:
    if goal.aligned and len(borrowed_inks(goal)) > 1:
        yield Step("keys", key_facts(goal))
        for rank, layers in enumerate(segmentations(goal, "PLAIN_OBJECTS")[:SEGMENTATIONS]):
            yield _objects(goal, layers.term, {text(layers.term): 1, "rank": math.log2(1 + rank)})


def _objects(goal: Goal, layers: Term, facts: Facts) -> Work:
    yield Step("keyed objects", {**facts, **key_facts(goal)})
    with scoring(goal, layers) as scorer:
        bank = with_window(goal, scorer.objects.bank)
        bank.pools["KEY_LIST"] = [one for one in bank["KEY_LIST"] if _offers_choice(bank, one)]
        pictures = Candidates.of(bank.pool("KEYED_PICTURE"))
        actions = bank["INKED"] + pictures.entries(scorer.best(pictures, goal.layout.wrong, PICTURES))
        bank.pools["INK"] = Entries.joined([bank.pool("INK"), bank.pool("KEYED_INK")])
        scorer = ActionScorer(scorer.objects, goal.layout)
        features, share = rules_over(goal, scorer, actions, goal.layout.wrong, with_coats=False)
    if share >= LEAST_SHARE:
        learn_and_paint(goal, features, effort=1)


def _offers_choice(bank: Bank, entries: Entry) -> bool:
    lengths = bank.scope.arena.spans(entries.value, bank.scope.size)[:, 1]
    return bool(lengths.all() and 1 < lengths.max() <= MOST_ENTRIES)
