"""What a fitter is asked to do: examples, and the names that its programs may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank
from kernel.bank.entries import Charge, Entry, entry
from kernel.dsl.arena import Arena, Value
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.store import read_number, read_piece, span
from kernel.dsl.terms import BACKGROUND, FIGURE, GRID, INPUT, Term, call, colour, let, literal, substituted
from kernel.grid import Grid
from kernel.jit import compiled
from kernel.task import Task

_NO_GRID = np.zeros((0, 0), np.uint8)


class Fit(NamedTuple):
    """A program for a problem, over the names that its `Definitions` bind."""

    term: Term
    bits: int
    errors: int
    """Wrong cells on the training pairs."""


class Examples(NamedTuple):
    inputs: Sequence[Grid]
    outputs: Sequence[Grid]
    """Of the first inputs. The others are the tests."""
    origins: Ints
    """For each input, the task's example that it comes from."""

    @classmethod
    def of(cls, task: Task) -> "Examples":
        inputs = [*(pair.input for pair in task.train), *task.tests]
        return cls(inputs, [pair.output for pair in task.train], np.arange(len(inputs)))


class Definitions(NamedTuple):
    """What `background`, `grid` and `figure` stand for. Each may use `input` and the names before it."""

    background: Term
    canvas: Term = INPUT
    figure: Term = call("strip", GRID, BACKGROUND)
    """What rules take their objects and lines from."""

    def close(self, body: Term) -> Term:
        """`body` with the names that it uses defined, so that only `input` is free."""
        return let(BACKGROUND.data, self.background, self._after(self.canvas, let(FIGURE.data, self.figure, body)))

    def _after(self, canvas: Term, body: Term) -> Term:
        """`grid = canvas; body`, with the canvas's own named values listed first, not nested."""
        if canvas.op != "let" or (canvas.data == BACKGROUND.data and canvas.args[0] != self.background):
            return let(GRID.data, canvas, body)
        rest = self._after(canvas.args[1], body)
        return rest if canvas.data == BACKGROUND.data else let(canvas.data, canvas.args[0], rest)

    def written_out(self, term: Term) -> Term:
        """`term` without `grid` and `figure`, so that it means the same on another canvas."""
        return substituted(term, {GRID: self.canvas, FIGURE: substituted(self.figure, {GRID: self.canvas})})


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


def grids_of(scope: Scope, image: Value, examples: int) -> list[Grid]:
    """An image's cells on the first `examples`, copied out of the arena."""
    return [found[0].cells if (found := scope.arena.pieces(image, at)) else _NO_GRID for at in range(examples)]


@dataclass(frozen=True)
class Problem:
    """Examples as values in the arena. The first `pairs` have an output."""

    scope: Scope
    outputs: Value
    pairs: int
    origins: Ints
    charge: Charge

    @classmethod
    def of(cls, arena: Arena, examples: Examples, definitions: Definitions, charge: Charge) -> "Problem":
        inputs, outputs, origins = examples
        scope = Scope.of(arena, inputs)
        for name, term in zip((BACKGROUND, GRID, FIGURE), definitions, strict=True):
            scope = scope.bind(name.data, scope.run(term))
        padded = [*outputs, *[_NO_GRID] * (len(inputs) - len(outputs))]
        return cls(scope, arena.grids(padded), len(outputs), origins, charge)

    @property
    def words(self) -> Ints:
        return self.scope.arena.words

    @property
    def canvas(self) -> Value:
        return self.scope.names[GRID.data][0]

    @property
    def figure(self) -> Value:
        return self.scope.names[FIGURE.data][0]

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

    def on_background(self, image: Term) -> Term:
        """`image` with the background in its transparent cells, which count as black without it."""
        is_black = self.scope.value(BACKGROUND) == self.scope.arena.number(0)
        return image if is_black else call("fill", image, BACKGROUND)

    def is_output(self, image: Value) -> bool:
        """Whether `image` is each training output, cell for cell."""
        image = self.scope.apply("fill", image, self.scope.arena.number(0))
        ours, theirs = (self.scope.arena.spans(value, self.pairs)[:, 2] for value in (image, self.outputs))
        return bool((ours == theirs).all())

    @cached_property
    def aligned(self) -> bool:
        """Whether the canvas has the outputs' sizes, so that rules can paint on it."""
        return bool(len(self.sized_right(np.array([self.canvas]))))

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

    def bank(self) -> Bank:
        return Bank(
            self.scope, {"COLOUR": self.colours(self.canvas), "OUTPUT_COLOUR": self.colours(self.outputs)}, self.charge
        )


def backgrounds(inputs: Sequence[Grid]) -> list[Term]:
    """What may be the background of the inputs, the likeliest first."""
    counts = np.array([np.bincount(grid.ravel(), minlength=10)[:10] for grid in inputs if grid.size])
    mains, shares = counts.argmax(axis=1), counts / counts.sum(axis=1, keepdims=True).clip(1)
    main = colour(int(mains[0])) if (mains == mains[0]).all() else call("colour_of", INPUT, literal("main"))
    if (mains == 0).all():
        return [main]
    # Black is the usual background, even in a crowded grid; a varying colour must fill most of each grid to beat it.
    dominant = shares.max(axis=1).mean() > 0.5 and shares[:, 0].min() < 0.15
    return [main, colour(0)] if dominant or not shares[:, 0].any() else [colour(0), main]
