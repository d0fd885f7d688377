"""The value format, and the compiled code that reads and writes it.

A value is what an expression gives on all of a task's examples at once. Values live in one arena and are named by
their index in it; equal values are stored once, so equal indexes mean equal values.

    value   digest, next value in its hash bucket, value stored before it, number of spans, then the spans
    span    one per example: first, count, digest. A count of 0 means undefined. `first` is a number itself, or
            the index of `count` rows or numbers. A value that is the same for every example has a single span.
    row     one per piece: offset, height, width, y, x
    cells   `uint8`, at `offset`, after their own digest. Pieces that only moved share their cells.
"""

from typing import NamedTuple

import numpy as np

from kernel.dsl.piece import CLEAR, NONE, Ints, Piece, Step, address, blank, zeros
from kernel.jit import grid_at, helper, lean_helper, word_at

TOP, NEWEST, BUCKETS = 0, 1, 2
BUCKET_COUNT = 1 << 18
MEMO, MEMO_SLOTS = BUCKETS + BUCKET_COUNT, 1 << 14
"""Recent applications: each slot has a key and the digest of the result."""
FIRST_VALUE = MEMO + 2 * MEMO_SLOTS
DIGEST, NEXT, PREVIOUS, SPAN_COUNT, HEADER = 0, 1, 2, 3, 4
SPAN, ROW = 3, 5
MAX_PIECES = 256
"""Layers with more pieces than this are undefined."""


class ArenaFullError(Exception):
    """The arena has no room for another value."""


class Run(NamedTuple):
    """One example's list of pieces or numbers."""

    arena: Ints
    first: int
    length: int


@helper
def mix(digest: int, word: int) -> int:
    digest = (digest * 0x5851F42D4C957F2D + word + 0x14057B7EF767814F) * 0x2545F4914F6CDD1D
    return digest ^ ((digest >> 29) & 0x7FFFFFFFF)


@lean_helper
def reserve(arena: Ints, words: int) -> int:
    start: int = arena[TOP]
    if start + words > len(arena):
        raise ArenaFullError
    arena[TOP] = start + words
    return start


@lean_helper
def span(arena: Ints, value: int, example: int) -> int:
    return value + HEADER + SPAN * min(example, arena[value + SPAN_COUNT] - 1)


@lean_helper
def begin(arena: Ints, examples: int) -> int:
    """Start a value that is undefined everywhere."""
    value = reserve(arena, HEADER + SPAN * examples)
    for i in range(value, value + HEADER + SPAN * examples):
        arena[i] = 0
    arena[value + SPAN_COUNT] = examples
    return value


@lean_helper
def stored(arena: Ints, digest: int) -> int:
    """The value with `digest`, or 0."""
    value: int = arena[BUCKETS + (digest & (BUCKET_COUNT - 1))]
    while value and arena[value + DIGEST] != digest:
        value = arena[value + NEXT]
    return value


@lean_helper
def finish(arena: Ints, value: int) -> int:
    """Close the value begun last, or drop it and return its equal."""
    first = value + HEADER + 2
    digest, constant = 1, True
    for example in range(arena[value + SPAN_COUNT]):
        digest = mix(digest, arena[first + SPAN * example])
        constant &= arena[first + SPAN * example] == arena[first]
    if constant:
        arena[value + SPAN_COUNT] = 1
        digest = mix(1, arena[first])
    other = stored(arena, digest)
    if other:
        arena[TOP] = value
        return other
    bucket = BUCKETS + (digest & (BUCKET_COUNT - 1))
    arena[value + DIGEST], arena[value + NEXT], arena[value + PREVIOUS] = digest, arena[bucket], arena[NEWEST]
    arena[bucket] = arena[NEWEST] = value
    return value


@lean_helper
def piece_at(arena: Ints, row: int) -> Piece:
    cells = grid_at(np.int64(arena.ctypes.data) + 8 * arena[row], arena[row + 1], arena[row + 2])
    return Piece(cells, arena[row + 3], arena[row + 4])


@lean_helper
def member(layers: Run, index: int) -> Piece:
    return piece_at(layers.arena, layers.first + ROW * index)


@lean_helper
def row_digest(arena: Ints, row: int) -> int:
    return mix(mix(arena[arena[row] - 1], arena[row + 3]), arena[row + 4])


@lean_helper
def store_piece(arena: Ints, row: int, piece: Piece) -> None:
    height, width = piece.cells.shape
    offset = (np.int64(piece.cells.ctypes.data) - np.int64(arena.ctypes.data)) >> 3
    if not 0 <= offset < len(arena):
        source, whole, rest = address(piece.cells, 0, 0), height * width >> 3, 0
        offset = reserve(arena, whole + 2) + 1  # type: ignore[assignment]
        for at in range(8 * whole, height * width):
            rest |= np.int64(grid_at(source, 1, at + 1)[0, at]) << 8 * (at & 7)  # type: ignore[assignment]
        arena[offset + whole] = rest
        a, b, c, d = height, width << 8, 0, 0  # Four digests in turn, so that none waits for the last.
        for word in range(whole):
            cells = arena[offset + word] = word_at(source + 8 * word)
            a, b, c, d = b, c, d, mix(a, cells)
        arena[offset - 1] = mix(mix(mix(mix(mix(height << 8 | width, a), b), c), d), rest)
    arena[row], arena[row + 1], arena[row + 2], arena[row + 3], arena[row + 4] = offset, height, width, piece.y, piece.x


@lean_helper
def seal_rows(arena: Ints, at: int, first: int, count: int) -> None:
    digest = 0
    for index in range(count):
        digest = mix(digest, row_digest(arena, first + ROW * index))
    arena[at], arena[at + 1], arena[at + 2] = first, count, digest


@lean_helper
def seal_numbers(arena: Ints, at: int, first: int, count: int) -> None:
    digest = 0
    for index in range(count):
        digest = mix(digest + 1, arena[first + index])
    arena[at], arena[at + 1], arena[at + 2] = first, count, digest


@lean_helper
def copy_words(arena: Ints, target: int, source: int, count: int) -> None:
    for i in range(count):
        arena[target + i] = arena[source + i]


# A reader turns the span at `at` into a primitive's argument.


@lean_helper
def read_piece(arena: Ints, at: int) -> Piece:
    if arena[at + 1]:
        return piece_at(arena, arena[at])
    return Piece(grid_at(np.int64(arena.ctypes.data), 0, 0), 0, 0)


@lean_helper
def read_number(arena: Ints, at: int) -> int:
    return arena[at] if arena[at + 1] else NONE


@lean_helper
def read_step(arena: Ints, at: int) -> Step:
    return Step((arena[at] >> 16) - 0x4000, (arena[at] & 0xFFFF) - 0x4000)


@helper
def read_run(arena: Ints, at: int) -> Run:
    return Run(arena, arena[at], arena[at + 1])


@helper
def pack_step(y: int, x: int) -> int:
    return (y + 0x4000) << 16 | (x + 0x4000) if abs(y) < 0x4000 and abs(x) < 0x4000 else NONE


# A writer stores a primitive's result in the span at `at`. `subject` is the span of its first argument.


@lean_helper
def write_piece(arena: Ints, at: int, subject: int, piece: Piece) -> None:
    if piece.cells.size:
        row = reserve(arena, ROW)
        store_piece(arena, row, piece)
        seal_rows(arena, at, row, 1)


@lean_helper
def write_number(arena: Ints, at: int, subject: int, number: int) -> None:
    if NONE < number < 1 << 31:
        arena[at], arena[at + 1], arena[at + 2] = number, 1, mix(3, number)


@lean_helper
def write_step(arena: Ints, at: int, subject: int, step: Step) -> None:
    write_number(arena, at, subject, pack_step(step.y, step.x))


@lean_helper
def write_numbers(arena: Ints, at: int, subject: int, numbers: Ints) -> None:
    first = reserve(arena, len(numbers))
    for index in range(len(numbers)):
        arena[first + index] = numbers[index]
    seal_numbers(arena, at, first, len(numbers))


@lean_helper
def write_choice(arena: Ints, at: int, subject: int, indexes: Ints) -> None:
    """The subject's pieces at `indexes`."""
    first = reserve(arena, ROW * len(indexes))
    for index in range(len(indexes)):
        copy_words(arena, first + ROW * index, arena[subject] + ROW * indexes[index], ROW)
    seal_rows(arena, at, first, len(indexes))


@helper
def write_parts(arena: Ints, at: int, subject: int, labels: Ints) -> None:
    """The subject cut up by `labels`: one per cell in reading order, counting from 1, with 0 for no part."""
    image = read_piece(arena, subject)
    height, width = image.cells.shape
    highest = 0
    for label in labels:
        highest = max(highest, label)
    if highest > MAX_PIECES:
        return
    boxes = zeros(4 * highest + 4)
    for i in range(height):
        for j in range(width):
            box = 4 * labels[i * width + j]
            if box:
                if boxes[box + 2] == 0:
                    boxes[box], boxes[box + 1] = i, j
                boxes[box + 1], boxes[box + 2] = min(boxes[box + 1], j), i + 1
                boxes[box + 3] = max(boxes[box + 3], j + 1)
    first, count = reserve(arena, ROW * highest), 0
    for label in range(1, highest + 1):
        top, left, bottom, right = boxes[4 * label], boxes[4 * label + 1], boxes[4 * label + 2], boxes[4 * label + 3]
        if bottom:
            cells = blank(bottom - top, right - left)
            for i in range(top, bottom):
                for j in range(left, right):
                    cells[i - top, j - left] = image.cells[i, j] if labels[i * width + j] == label else CLEAR
            store_piece(arena, first + ROW * count, Piece(cells, image.y + top, image.x + left))
            count += 1
    seal_rows(arena, at, first, count)
