"""How like the training pairs a test input and a guess for it are, whatever made the guess."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.piece import CLEAR, NONE, Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.dsl.types import IMAGE
from kernel.fit.problem import numbers
from kernel.grid import Grid
from kernel.solver.contexts import BITS, CONTEXTS, COUNTS, OUTCOMES, contradictions
from kernel.solver.equations import RELATIONS, broken_counts
from kernel.solver.patterns import KINDS, ORIGINS, novelty, patch_counts
from kernel.task import Pair

type Floats = NDArray[np.float64]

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
_WHOLES = ("colour counts", "patch counts", "ranked counts", "size")
"""Several numbers each: each colour's cells and connected parts; the commonest colours' cells; height and width."""
_GROUPS = ("after", "gain", "change", "comparisons", *_WHOLES, *(f"gain in {name}" for name in _WHOLES))
_AMOUNTS = (*(f"{view} {name}" for view in _GROUPS[:3] for name in MEASURES), *COMPARISONS)


def _names(*words: Sequence[str]) -> list[str]:
    return [" ".join(each) for each in product(*words)]


NAMES = (
    *_names(("odd",), (*_AMOUNTS, *_names(("ratio", "change ratio"), list(MEASURES)), *_GROUPS[4:], "size ratio")),
    *_names(("unequal", "higher", "lower"), _AMOUNTS),
    *_names(("unequal",), _GROUPS),
    *_names(("input", "output"), RELATIONS, _GROUPS),
    *_names(COUNTS, OUTCOMES, CONTEXTS),
    *_names(("not in",), ORIGINS, KINDS),
)
LEAST_SPREAD = 0.08
"""Of a measure that is the same in every pair, in logs."""
RANKED_COLOURS, LEAST_BITS = 3, 10


@cache
def prepare_measures() -> tuple[list[Term], list[Term]]:
    names = dict.fromkeys(("it", "before", "after", "change"), IMAGE)
    measures, comparisons = ([parse_term(text, names)[0] for text in each.values()] for each in (MEASURES, COMPARISONS))
    return measures, comparisons


def _counts(grid: Grid) -> Ints:
    return np.bincount(grid.ravel(), minlength=10)[:10]


def _before(source: Grid, result: Grid, ground: int) -> Grid:
    """What each cell of `result` is compared with: the input, tiled if that gives the size, or else the ground."""
    (rows, spare_rows), (columns, spare_columns) = map(divmod, result.shape, source.shape)
    if spare_rows or spare_columns:
        return np.full_like(result, ground)
    return source if rows == columns == 1 else np.tile(source, (rows, columns))


def _numbers(arena: Arena, terms: list[Term], **images: Sequence[Grid]) -> Ints:
    """A row for each example, and a column for each term."""
    [size] = {len(grids) for grids in images.values()}
    with arena.temporary():
        scope = Scope(arena, size, {name: (arena.grids(grids), IMAGE) for name, grids in images.items()})
        found = numbers(arena.words, np.array([scope.value(term) for term in terms]), size).T
    return np.where(found == NONE, 0, found)


def _wholes(grids: Sequence[Grid], grounds: Sequence[int]) -> list[Ints]:
    """For each of `_WHOLES`, a row for each grid."""
    counts = np.array([_counts(grid) for grid in grids])
    ranked = -np.sort(-counts * (np.arange(10) != np.array(grounds)[:, None]))[:, :RANKED_COLOURS]
    return [counts, np.array([patch_counts(grid) for grid in grids]), ranked, np.array([grid.shape for grid in grids])]


def _log(amounts: np.ndarray) -> Floats:
    return np.sign(amounts) * np.log1p(np.abs(amounts))


def _surprise(measured: Floats, trained: int) -> Floats:
    """How far each guess lies from the training pairs by each measure, as a heavy-tailed log likelihood."""
    seen, guessed = measured[:trained], measured[trained:]
    spread = seen.std(axis=0) + LEAST_SPREAD * (1 + 8 / trained**3)
    return np.log1p(((guessed - seen.mean(axis=0)) / spread) ** 2) / 2


def _excess(faults: np.ndarray, trained: int) -> Floats:
    """Each guess's counts of faults, which matter less the more of them the training pairs have themselves."""
    usual = faults[:trained].mean(axis=0)
    return np.log1p(faults[trained:] / (1 + 2 * usual)) / (1 + np.log1p(usual) / 2)


def _by_measures(arena: Arena, inputs: list[Grid], outputs: list[Grid], grounds: list[int]) -> list[np.ndarray]:
    """The last of the `inputs` is the test's, and has the outputs that the others leave."""
    trained, (measures, comparisons) = len(inputs) - 1, prepare_measures()
    owners = np.arange(len(outputs)).clip(max=trained)
    old, new = (
        [np.where(grid == ground, np.uint8(CLEAR), grid) for grid, ground in zip(grids, grounds, strict=False)]
        for grids in (inputs, outputs)
    )
    changed = [
        np.where(inputs[owner] == output, np.uint8(CLEAR), output) if inputs[owner].shape == output.shape else figure
        for owner, output, figure in zip(owners, outputs, new, strict=True)
    ]
    after, change, before = np.split(_numbers(arena, measures, it=new + changed + old), [len(new), 2 * len(new)])
    compared = _numbers(arena, comparisons, before=[old[owner] for owner in owners], after=new, change=changed)
    before, wholes = before[owners], _wholes(outputs, grounds)
    old_wholes = [whole[owners] for whole in _wholes(inputs, grounds[: len(inputs)])]
    groups = [after, after - before, change, compared, *wholes, *map(np.subtract, wholes, old_wholes)]

    amounts, split = np.hstack(groups), len(_AMOUNTS)
    starts = np.cumsum([0, *(group.shape[1] for group in groups[:-1])])
    seen, guessed, odd = amounts[:trained], amounts[trained:], _surprise(_log(amounts), trained)
    unequal = (seen == seen[0]).all(axis=0) & (guessed != seen[0])
    sizes = [np.abs(group) for group in groups]
    return [
        odd[:, :split],
        _surprise(np.hstack([_log(after) - _log(before), _log(change) - _log(before)]), trained),
        np.add.reduceat(odd, starts[4:], axis=1) / 2,
        _surprise(np.log(wholes[-1] / old_wholes[-1]), trained).sum(axis=1) / 2,
        *(flags[:, :split] for flags in (unequal, guessed > seen.max(axis=0), guessed < seen.min(axis=0))),
        np.log1p(np.add.reduceat(unequal, starts, axis=1, dtype=int)),
        np.log1p(broken_counts(sizes, np.hstack([before, *old_wholes]), trained)),
        np.log1p(broken_counts(sizes, np.hstack(sizes), trained)),
    ]


def _by_cells(inputs: list[Grid], outputs: list[Grid], grounds: list[int]) -> list[np.ndarray]:
    trained = len(inputs) - 1
    befores = [_before(inputs[min(at, trained)], output, grounds[at]) for at, output in enumerate(outputs)]
    counts = contradictions(befores, outputs, grounds, trained)
    bits = np.log(LEAST_BITS + counts[:, BITS])
    return [
        _excess(counts[:, :BITS], trained),
        bits[trained:] - bits[:trained].mean(axis=0),
        _excess(novelty(inputs, befores, outputs, grounds), trained),
    ]


def unlikeness(arena: Arena, pairs: Sequence[Pair], source: Grid, guesses: Sequence[Grid]) -> Floats:
    """A row for each guess, and a column for each of `NAMES`: about 0 where it is just like the pairs."""
    inputs = [np.array(grid, order="C") for grid in (*(pair.input for pair in pairs), source)]
    outputs = [np.array(grid, order="C") for grid in (*(pair.output for pair in pairs), *guesses)]
    counts = np.array([_counts(grid) for grid in inputs])
    mains = counts.argmax(axis=1) * bool(counts[:-1].sum(axis=0).argmax())
    grounds = mains[np.arange(len(outputs)).clip(max=len(pairs))].tolist()
    blocks = (*_by_measures(arena, inputs, outputs, grounds), *_by_cells(inputs, outputs, grounds))
    return np.hstack([block.reshape(len(guesses), -1) for block in blocks])
