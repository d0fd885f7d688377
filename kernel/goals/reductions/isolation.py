"""Isolation: each colour or object, alone on the background, as an example. Its output is its share of the whole."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from kernel.bank.entries import entry
from kernel.dsl.piece import CLEAR, Piece
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, IT, Term, call, for_each, let, literal
from kernel.dsl.types import LAYERS
from kernel.fit.object_set import member_counts
from kernel.fit.problem import Examples, backgrounds, grids_of, numbers
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.grid import Grid

MOST_EXAMPLES = 24
LEAST_SEPARATE = 0.5
"""Of the objects, this share must have their outputs to themselves."""
LOOP_BITS = 6
_COLOURS, _OBJECTS = call("split_colors", FIGURE), call("objects", FIGURE, literal("mixed_corners"))
_ALONE = call("overlay", call("wash", GRID, BACKGROUND), IT)


@method()
def isolation(goal: Goal) -> Work:
    if not goal.aligned or not set(goal.route) <= {"canvas", "window", "ground", "collapsed", "facing"}:
        return
    canvases = grids_of(goal.problem.scope, goal.problem.canvas, goal.problem.pairs)
    if all(set(old.tobytes()) == set(new.tobytes()) for old, new in zip(canvases, goal.examples.outputs, strict=True)):
        yield _isolated(goal, "lone colours", _COLOURS)
    yield _isolated(goal, "lone objects", _OBJECTS)


def _isolated(goal: Goal, route: str, term: Term) -> Work:
    yield Step(route)
    problem, scope = goal.problem, goal.problem.scope
    layers = entry(scope, term)
    counts = member_counts(problem, layers)
    if not (counts.all() and scope.size < counts.sum() <= MOST_EXAMPLES):
        return
    inner = scope.each(IT.data, (layers.value, LAYERS))
    assert inner.loop is not None
    owners, inputs = inner.loop.owners, grids_of(inner, inner.value(_ALONE), inner.size)
    grounds = numbers(problem.words, np.array([scope.value(BACKGROUND)]), problem.pairs)[0].tolist()
    patches = scope.apply("unite", problem.figure, scope.apply("strip", problem.outputs, scope.value(BACKGROUND)))
    patches, outputs = scope.apply("objects", patches, scope.value(literal("mixed_corners"))), dict[int, Grid]()
    for pair, (ground, output) in enumerate(zip(grounds, goal.examples.outputs, strict=True)):
        members = np.flatnonzero(owners == pair).tolist()
        solid = [inputs[at] != ground for at in members]
        if term == _COLOURS:
            shares = {at: output == inputs[members[at]][own][0] for at, own in enumerate(solid)}
        else:
            pieces = scope.arena.pieces(patches, pair)
            problem.charge(5 * len(pieces) * len(members))
            shares = _shares(solid, pieces)
        outputs |= {members[at]: np.where(own, output, ground).astype(np.uint8) for at, own in shares.items()}
    problem.charge(30 * inner.size)
    trained = int(counts[: problem.pairs].sum())
    if len(outputs) >= max(LEAST_SEPARATE * trained, 2):
        kept = [*outputs, *range(trained, inner.size)]
        examples = Examples([inputs[at] for at in kept], [*outputs.values()], problem.origins[owners[kept]])
        wrap, background = partial(_each, term), backgrounds(examples.inputs)[0]
        yield goal.reduced(route, examples, background, wrap, layers.bits + LOOP_BITS, separate=len(outputs) / trained)


def _shares(objects: Sequence[Grid], patches: Sequence[Piece]) -> dict[int, Grid]:
    """The cells of the patches that are nearest each object, unless one of them holds another object too."""
    shares, cells = {at: np.zeros_like(own) for at, own in enumerate(objects)}, [np.argwhere(own) for own in objects]
    for patch in patches:
        own = np.argwhere(patch.cells != CLEAR) + np.array([patch.y, patch.x])
        gaps = np.array([abs(own[:, None] - other[:: 1 + len(other) // 8]).sum(axis=2).min() for other in cells])
        for at in (nearest := np.flatnonzero(gaps == gaps.min()).tolist()):
            if len(nearest) > 1:
                shares.pop(at, None)
            elif at in shares:
                shares[at][tuple(own.T)] = True
    return shares


def _each(layers: Term, body: Term) -> Term:
    own = call("strip", let(INPUT.data, _ALONE, body), BACKGROUND)
    return call("fill", call("place", GRID, for_each(IT.data, layers, own)), BACKGROUND)
