"""Keys: a part of the input pairs colours, or says which colour or picture an object stands for."""

import math

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Candidates, Entries, Entry, entry, values_of
from kernel.dsl.printer import text
from kernel.dsl.terms import Term, call, literal, walk
from kernel.fit.action_scorer import ActionScorer
from kernel.fit.bitsets import Reading, count
from kernel.fit.features import useful
from kernel.fit.object_set import member_counts
from kernel.fit.problem import grids_of
from kernel.goals.fitters.cells import learn_and_paint, progress
from kernel.goals.fitters.images import try_images
from kernel.goals.fitters.objects import rules_over, scoring, segmentations
from kernel.goals.goal import Facts, Goal, Learned
from kernel.goals.methods import Step, Work, method

SEGMENTATIONS, KEPT, PICTURES, MOST_ENTRIES = 2, 4, 12, 24
"""How many segmentations are tried, how many images and pictures of objects go on, and how long a key may be."""
LEAST_SHARE = 0.4
"""Of the wrong cells, an image or a rule must explain this much."""
MOST_SUBSTITUTIONS = 120
KEY_BITS = 4
"""A mask of the key repeats a part of the image that reads it."""


def with_window(goal: Goal, bank: Bank) -> Bank:
    """`bank`, told where in the input the canvas was cut from."""
    canvas = goal.definitions.canvas
    canvas = canvas.args[0] if canvas.op == "fill" else canvas
    if canvas.op == "at_origin":
        bank.pools["WINDOW"] = [entry(bank.scope, canvas.args[0])._replace(bits=KEY_BITS)]
    return bank


def borrowed_inks(goal: Goal) -> set[frozenset[int]]:
    """The colours of each pair's new paint; none, unless its input has them all."""
    if {"context", "blank canvas", "flips"} & set(goal.route):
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


def paint_with(goal: Goal, pool: str) -> None:
    """Cell rules over the images of `pool` that explain much, and over the keys that they read."""
    bank = with_window(goal, goal.bank)
    pooled = bank.pool(pool)
    goal.problem.charge(len(pooled) * goal.layout.train // 20)
    found = useful(goal.layout, Candidates.of(pooled), goal.layout.wrong, KEPT) if pooled else None
    if found and found.merit >= LEAST_SHARE:
        images = [Learned(one.term, one.bits, reading) for one, reading in found.features if reading == Reading.IMAGE]
        keys = [part.args[1] for one in images for part in walk(one.term) if part.op == "decode"]
        learn_and_paint(goal, images + [Learned(key, KEY_BITS, Reading.MASK, 1) for key in keys], effort=1)


@method()
def keys(goal: Goal) -> Work:
    if not goal.aligned:
        yield Step("keyed blocks")
        _blocks(goal)
    elif len(borrowed_inks(goal)) > 1:
        yield Step("keyed colours", key_facts(goal))
        if 2 * count(goal.layout.wrong & goal.layout.figure) > count(goal.layout.wrong):
            paint_with(goal, "KEYED_IMAGE")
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


def _blocks(goal: Goal) -> None:
    """Outputs that have a picture of the key for each cell of a layout. The sizes say which lists may be meant."""
    problem, scope, bank, terms = goal.problem, goal.problem.scope, goal.bank, list[Term]()
    lists, layouts = bank["KEY_LIST"], bank["KEYED_LAYOUT"]
    blocks = problem.shapes([scope.apply("bottom", one.value) for one in lists])[:, None, : problem.pairs]
    sizes = blocks * problem.shapes(values_of(layouts))[:, : problem.pairs]
    for at, layout in np.argwhere((sizes == problem.output_shapes).all(axis=(2, 3)) & (blocks > 1).any(axis=(2, 3))):
        pictures, counts = lists[at], member_counts(problem, lists[at])
        alike = [one for one in lists if (member_counts(problem, one) == counts).all()]
        cells = layouts[layout].term
        for names in (*(one.term for one in alike), call("split_colors", cells)):
            whole = call("substitute", cells, names, pictures.term)
            terms += [whole, call("only", call("adapt", cells, call("size", whole), literal("scaled")), whole)]
    found = [entry(scope, problem.on_background(term)) for term in terms[:MOST_SUBSTITUTIONS]]
    problem.charge(len(lists) + 10 * len(found))
    if found:
        try_images(goal, Candidates.of(found))
