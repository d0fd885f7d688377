"""What a fitted step is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kernel.bank.bank import Charge, Entry, entry
from kernel.dsl.arena import Arena, Value
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.store import read_number, read_piece, span
from kernel.dsl.terms import GRID, INPUT, Term, call, colour, let, literal, name
from kernel.dsl.types import COLOUR, IMAGE
from kernel.grid import Grid
from kernel.jit import compiled
from kernel.task import Pair

BACKGROUND, FIGURE = name("background"), name("figure")
_OWN_FIGURE = call("strip", GRID, BACKGROUND)
VARIABLES = {"input": IMAGE, "grid": IMAGE, "figure": IMAGE, "background": COLOUR}
"""What `Problem.on` binds."""


@compiled("i8[:, :, ::1](i8[::1], i8[::1], i8)")
def shapes(arena: Ints, images: Ints, examples: int) -> Ints:
    """The height and width of each image on each example; 0 where it is undefined."""
    found = np.empty((len(images), examples, 2), np.int64)
    for index in range(len(images)):
        for example in range(examples):
            cells = read_piece(arena, span(arena, images[index], example)).cells
            found[index, example, 0], found[index, example, 1] = cells.shape[0], cells.shape[1]
    return found


@compiled("i8[:, ::1](i8[::1], i8[::1], i8)")
def numbers(arena: Ints, values: Ints, examples: int) -> Ints:
    """Each value's number on each example."""
    found = np.empty((len(values), examples), np.int64)
    for index in range(len(values)):
        for example in range(examples):
            found[index, example] = read_number(arena, span(arena, values[index], example))
    return found


def values_of(entries: Sequence[Entry]) -> Ints:
    return np.fromiter((one.value for one in entries), np.int64, len(entries))


@dataclass(frozen=True)
class Problem:
    """Turn `input` into `outputs`. The first `pairs` examples have an output; the others are the tests."""

    scope: Scope
    outputs: Value
    pairs: int
    background: Term
    charge: Charge
    origins: Ints
    """For each example, the task's example that it comes from."""
    figure: Term = _OWN_FIGURE
    """What rules take their objects and lines from."""

    @classmethod
    def of(cls, arena: Arena, pairs: Sequence[Pair], tests: Sequence[Grid], charge: Charge) -> "Problem":
        scope = Scope.of(arena, [*(pair.input for pair in pairs), *tests])
        outputs = arena.grids([*(pair.output for pair in pairs), *[np.zeros((0, 0), np.uint8)] * len(tests)])
        return cls(scope, outputs, len(pairs), backgrounds(scope)[0], charge, np.arange(scope.size))

    @property
    def words(self) -> Ints:
        return self.scope.arena.words

    def shapes(self, images: Sequence[Value] | Ints) -> Ints:
        return shapes(self.words, np.asarray(images, np.int64), self.scope.size)

    @cached_property
    def output_shapes(self) -> Ints:
        return self.shapes([self.outputs])[0, : self.pairs]

    def sized_right(self, images: Ints) -> Ints:
        """The indexes of the images that have each output's size, and are defined on the tests."""
        found = self.shapes(images)
        right = (found[:, : self.pairs] == self.output_shapes).all(axis=(1, 2)) & found[:, :, 0].all(axis=1)
        return np.flatnonzero(right)

    @cached_property
    def same_shape(self) -> bool:
        return bool(len(self.sized_right(np.array([self.scope.value(INPUT)]))))

    def palette(self, image: Value) -> list[int]:
        """The colours that `image` has in at least half of the training pairs, and in two if there are two."""
        spans = self.scope.arena.spans(self.scope.apply("palette", image), self.scope.size)[: self.pairs].tolist()
        origins: dict[int, set[int]] = {}
        for (first, count, _), origin in zip(spans, self.origins.tolist(), strict=False):
            for index in self.words[first : first + count].tolist():
                origins.setdefault(index, set()).add(origin)
        total = len(set(self.origins[: self.pairs].tolist()))
        return sorted(index for index, seen in origins.items() if len(seen) >= max(min(total, 2), total / 2))

    def colours(self, image: Value) -> list[Entry]:
        return [entry(self.scope, colour(index)) for index in self.palette(image)]

    def on(self, canvas: Value) -> Scope:
        """The scope in which `close` puts a body."""
        scope = self.scope.bind("grid", (canvas, IMAGE))
        scope = scope.bind("background", (scope.value(self.background), COLOUR))
        return scope.bind("figure", (scope.value(self.figure), IMAGE))

    def close(self, canvas: Term, body: Term) -> Term:
        """`body` with the `VARIABLES` that it uses."""
        return let(BACKGROUND.data, self.background, _after(canvas, let(FIGURE.data, self.figure, body)))

    def inside(self, scope: Scope, outputs: Value, owners: Ints) -> "Problem":
        """The problem whose examples are the members of a loop."""
        pairs = int((owners < self.pairs).sum())
        return replace(self, scope=scope, outputs=outputs, pairs=pairs, origins=self.origins[owners])


def _after(canvas: Term, body: Term) -> Term:
    """`grid = canvas; body`, with the canvas's own named values listed first, not nested."""
    if canvas.op != "let":
        return let(GRID.data, canvas, body)
    rest = _after(canvas.args[1], body)
    return rest if canvas.data == BACKGROUND.data else let(canvas.data, canvas.args[0], rest)


def backgrounds(scope: Scope) -> list[Term]:
    """What may be the background of the inputs, the likeliest first."""
    pieces = (scope.arena.pieces(scope.value(INPUT), example) for example in range(scope.size))
    counts = np.array([np.bincount(found[0].cells.ravel(), minlength=10)[:10] for found in pieces if found])
    mains, shares = counts.argmax(axis=1), counts / counts.sum(axis=1, keepdims=True).clip(1)
    main = colour(int(mains[0])) if (mains == mains[0]).all() else call("colour_of", INPUT, literal("main"))
    if (mains == 0).all():
        return [main]
    # Black is the usual background, even in a crowded grid; a varying colour must fill most of each grid to beat it.
    dominant = shares.max(axis=1).mean() > 0.5 and shares[:, 0].min() < 0.15
    return [main, colour(0)] if dominant or not shares[:, 0].any() else [colour(0), main]
