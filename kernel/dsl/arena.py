"""The arena as Python sees it: values in, values out, and values regrouped between scopes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from kernel.dsl.piece import NONE, Ints, Piece
from kernel.dsl.store import (
    BUCKET_COUNT,
    BUCKETS,
    DIGEST,
    FIRST_VALUE,
    HEADER,
    NEWEST,
    NEXT,
    PREVIOUS,
    ROW,
    SPAN,
    SPAN_COUNT,
    TOP,
    begin,
    copy_words,
    finish,
    reserve,
    seal_numbers,
    seal_rows,
    span,
    write_number,
    write_piece,
)
from kernel.grid import Grid
from kernel.jit import compiled, lean_helper

type Value = int

DEFAULT_BYTES = 512 << 20


class Arena:
    """Room for values. Memory is claimed only as it fills."""

    def __init__(self, size: int = DEFAULT_BYTES) -> None:
        self.words: Ints = np.empty(size // 8, np.int64)
        self.words[:FIRST_VALUE] = 0
        self.words[TOP] = FIRST_VALUE
        self.depth = 0
        """How many `temporary` blocks are open."""
        self._numbers: dict[int, Value] = {}
        """Those stored outside every `temporary` block, which stay."""
        self._lasting = 0
        self.undefined = self.number(NONE)
        self.constants: dict[str, Any] = {}
        """What its users have made of values that last, and would otherwise make again."""

    def lasts(self, value: Value) -> bool:
        """Whether it was stored outside every `temporary` block."""
        return not self.depth or value < self._lasting

    @property
    def filled(self) -> float:
        """The share in use."""
        return int(self.words[TOP]) / len(self.words)

    @contextmanager
    def temporary(self) -> Iterator[None]:
        """Forget, on leaving, every value that was first stored inside."""
        mark = self.words[TOP]
        self._lasting = self._lasting if self.depth else int(mark)
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1
            _release(self.words, mark)

    def grids(self, grids: Sequence[Grid]) -> Value:
        """One grid for each example, or one for all."""
        shapes = np.array([grid.shape for grid in grids], np.int64)
        return _store_grids(self.words, np.concatenate([grid.ravel() for grid in grids]).astype(np.uint8), shapes)

    def number(self, number: int) -> Value:
        value = self._numbers.get(number) or _store_number(self.words, number)
        if not self.depth:
            self._numbers[number] = value
        return value

    def spans(self, value: Value, examples: int) -> Ints:
        """First, count and digest for each example."""
        stored = self.words[value + SPAN_COUNT]
        spans = self.words[value + HEADER : value + HEADER + SPAN * stored].reshape(stored, SPAN)
        return spans[:examples] if stored > 1 else spans.repeat(examples, axis=0)

    def pieces(self, value: Value, example: int) -> list[Piece]:
        """Copies of one example's pieces."""
        first, count, _ = self.spans(value, example + 1)[example].tolist()
        rows = self.words[first : first + ROW * count].reshape(count, ROW).tolist()
        cells = self.words.view(np.uint8)
        return [Piece(cells[8 * at : 8 * at + h * w].reshape(h, w).copy(), y, x) for at, h, w, y, x in rows]


@compiled("void(i8[::1], i8)")
def _release(arena: Ints, mark: int) -> None:
    while arena[NEWEST] >= mark:
        value = arena[NEWEST]
        arena[BUCKETS + (arena[value + DIGEST] & (BUCKET_COUNT - 1))] = arena[value + NEXT]
        arena[NEWEST] = arena[value + PREVIOUS]
    arena[TOP] = mark


@compiled("i8(i8[::1], u1[::1], i8[:, ::1])")
def _store_grids(arena: Ints, cells: Grid, shapes: Ints) -> Value:
    value, start = begin(arena, len(shapes)), 0
    for example in range(len(shapes)):
        height, width = shapes[example, 0], shapes[example, 1]
        grid = cells[start : start + height * width].reshape(height, width)
        write_piece(arena, span(arena, value, example), 0, Piece(grid, 0, 0))
        start += height * width
    return finish(arena, value)


@compiled("i8(i8[::1], i8)")
def _store_number(arena: Ints, number: int) -> Value:
    value = begin(arena, 1)
    write_number(arena, value + HEADER, 0, number)
    return finish(arena, value)


@lean_helper
def _total(arena: Ints, lists: Value, examples: int) -> int:
    total = 0
    for example in range(examples):
        total += arena[span(arena, lists, example) + 1]
    return total


@compiled("i8(i8[::1], i8, i8[::1])")
def take(arena: Ints, value: Value, examples: Ints) -> Value:
    """`value` at each of `examples` in turn."""
    out = begin(arena, max(len(examples), 1))
    for index in range(len(examples)):
        copy_words(arena, span(arena, out, index), span(arena, value, examples[index]), SPAN)
    return finish(arena, out)


@compiled("i8(i8[::1], i8, i8, b1)")
def scatter(arena: Ints, lists: Value, examples: int, pieces: bool) -> Value:
    """A value with one example for each member of `lists`, which holds `pieces` or else numbers."""
    out, index = begin(arena, max(_total(arena, lists, examples), 1)), 0
    for example in range(examples):
        at = span(arena, lists, example)
        for item in range(arena[at + 1]):
            if pieces:
                seal_rows(arena, span(arena, out, index), arena[at] + ROW * item, 1)
            else:
                write_number(arena, span(arena, out, index), 0, arena[arena[at] + item])
            index += 1
    return finish(arena, out)


@compiled("i8(i8[::1], i8, i8, i8, b1)")
def gather(arena: Ints, members: Value, lists: Value, examples: int, pieces: bool) -> Value:
    """The inverse of `scatter`: the defined `members`, grouped as `lists` are."""
    out, index = begin(arena, examples), 0
    for example in range(examples):
        length = arena[span(arena, lists, example) + 1]
        first, count = reserve(arena, length * ROW if pieces else length), 0
        for _ in range(length):
            at = span(arena, members, index)
            index += 1
            if arena[at + 1]:
                if pieces:
                    copy_words(arena, first + ROW * count, arena[at], ROW)
                else:
                    arena[first + count] = arena[at]
                count += 1
        if pieces:
            seal_rows(arena, span(arena, out, example), first, count)
        else:
            seal_numbers(arena, span(arena, out, example), first, count)
    return finish(arena, out)
