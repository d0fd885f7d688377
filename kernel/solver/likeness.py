"""How like the training pairs a test input and a guess for it are, whatever made the guess."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.piece import CLEAR, NONE
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.dsl.types import IMAGE
from kernel.fit.problem import numbers
from kernel.grid import Grid
from kernel.solver.patterns import KINDS, novelty
from kernel.task import Pair

Floats = NDArray[np.float64]

MEASURES = {
    "area": "measure(it, area)",
    "height": "measure(crop(it), height)",
    "width": "measure(crop(it), width)",
    "colours": "measure(it, colour_count)",
    "objects": "count(objects(it, corners))",
    "groups": "count(objects(it, mixed_corners))",
    "shapes": "count(distinct(objects(it, corners), shape))",
    "largest": "measure(top(sort(objects(it, corners), area, ascending)), area)",
    "smallest": "measure(bottom(sort(objects(it, corners), area, ascending)), area)",
    "not boxes": "count(map(objects(it, corners), when(measure(it, gaps))))",
    "not symmetric": "count(map(objects(it, mixed_corners), unless(measure(it, symmetry))))",
    "specks": "measure(only(exactly(like_neighbours(it, around), 0), it), area)",
    "ends": "measure(only(exactly(like_neighbours(it, around), 1), it), area)",
    "symmetry": "measure(crop(it), symmetry)",
    "holes": "measure(it, holes)",
    "margin": "margin(crop(it), it)",
}
"""Taken of the input's figure, the output's figure and the cells that change."""
COMPARISONS = {
    "untouched": "count(map(objects(before, mixed_corners), unless(measure(cut(change, pad(it, 1)), area))))",
    "unaltered": "count(map(objects(before, corners), unless(measure(only(it, change), area))))",
    "half altered": "count(map(objects(before, corners), when(times(measure(only(it, change), area), "
    "measure(without(it, change), area)))))",
    "detached": "count(map(objects(change, mixed_corners), unless(measure(cut(before, pad(it, 1)), area))))",
    "overpainted": "measure(only(before, change), area)",
    "erased": "measure(without(only(before, change), after), area)",
}
_VIEWS = ("after", "gain in", "ratio of", "change", "change ratio of")
NAMES = (
    *(f"{view} {name}" for view in _VIEWS for name in MEASURES),
    *COMPARISONS,
    *("colour counts", "colour gains", "size", "size ratio"),
    *(f"new {kind}" for kind in KINDS),
    *(f"newer {kind}" for kind in KINDS),
)
LEAST_SPREAD = 0.08
"""Of a measure that is the same in every pair, in logs."""


@cache
def prepare_measures() -> tuple[list[Term], list[Term]]:
    names = dict.fromkeys(("it", "before", "after", "change"), IMAGE)
    measures, comparisons = ([parse_term(text, names)[0] for text in each.values()] for each in (MEASURES, COMPARISONS))
    return measures, comparisons


def _counts(grid: Grid) -> NDArray[np.int64]:
    return np.bincount(grid.ravel(), minlength=10)[:10]


def _layers(pair: Pair, on_black: bool) -> tuple[Grid, Grid, Grid]:
    """The figure before and after, and what changes."""
    source, result = pair
    ground = 0 if on_black else _counts(source).argmax()
    before, after = (np.where(grid == ground, CLEAR, grid).astype(np.uint8) for grid in pair)
    return (
        before,
        after,
        np.where(source == result, CLEAR, result).astype(np.uint8) if source.shape == result.shape else after,
    )


def _numbers(scope: Scope, terms: list[Term]) -> Floats:
    found = numbers(scope.arena.words, np.array([scope.value(term) for term in terms]), scope.size).T
    return np.where(found == NONE, 0.0, found)


def _log(amounts: np.ndarray) -> Floats:
    return np.sign(amounts) * np.log1p(np.abs(amounts))


def _surprise(measured: Floats, trained: int) -> Floats:
    """How far each guess lies from the training pairs by each measure, as a heavy-tailed log likelihood."""
    seen, guessed = measured[:trained], measured[trained:]
    spread = seen.std(axis=0) + LEAST_SPREAD * (1 + 8 / trained**3)
    return np.log1p(((guessed - seen.mean(axis=0)) / spread) ** 2) / 2


def unlikeness(arena: Arena, pairs: Sequence[Pair], source: Grid, guesses: Sequence[Grid]) -> Floats:
    """A row for each guess, and a column for each of `NAMES`: 0 where it is just like the pairs."""
    everything, (measures, comparisons) = [*pairs, *(Pair(source, guess) for guess in guesses)], prepare_measures()
    on_black = bool(sum(_counts(pair.input) for pair in pairs).argmax() == 0)  # type: ignore[union-attr]
    layers = list(zip(*(_layers(pair, on_black) for pair in everything), strict=True))
    with arena.temporary():
        images = dict(zip(("before", "after", "change"), ((arena.grids(each), IMAGE) for each in layers), strict=True))
        before, after, change = (
            _numbers(Scope(arena, len(everything), {"it": one}), measures) for one in images.values()
        )
        compared = _numbers(Scope(arena, len(everything), images), comparisons)
    views = [_log(after), _log(after - before), _log(after) - _log(before), _log(change), _log(change) - _log(before)]
    counts, shapes = (np.array([[of(grid) for grid in pair] for pair in everything]) for of in (_counts, np.shape))
    wholes = [
        _log(counts[:, 1]),
        _log(counts[:, 1] - counts[:, 0]),
        _log(shapes[:, 1]),
        np.log(shapes[:, 1] / shapes[:, 0]),
    ]
    new = novelty(everything, len(pairs), on_black)
    return np.column_stack(
        [
            _surprise(np.hstack([*views, _log(compared)]), len(pairs)),
            *(_surprise(whole, len(pairs)).sum(axis=1) / 2 for whole in wholes),
            np.sqrt(new[len(pairs) :]) * 3,
            _surprise(np.sqrt(new) * 2, len(pairs)) * (new[len(pairs) :] > new[: len(pairs)].mean(axis=0)),
        ]
    )
