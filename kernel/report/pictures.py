"""What is drawn, whatever draws it: rows of captioned pictures."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kernel.grid import Grid
from kernel.task import Task

PAINTS = {
    **dict(zip("01234", ("#000000", "#0074d9", "#ff4136", "#2ecc40", "#ffdc00"), strict=True)),
    **dict(zip("56789", ("#aaaaaa", "#f012be", "#ff851b", "#7fdbff", "#870c25"), strict=True)),
    "+": "#555555",
    ".": "#f4f4f4",
}
"""The colour behind each symbol: a digit, or a dot for a transparent cell. Larger numbers share that of +."""
INKS = {symbol: "#ffffff" if symbol in "019+" else "#000000" for symbol in PAINTS}

_SYMBOLS = b"0123456789".ljust(255, b"+") + b"."
_WORDS = [*map(str, range(255)), "."]


class Picture(NamedTuple):
    caption: str
    rows: Sequence[Sequence[str]] = ()
    """A symbol for each cell: a row is a string unless a number has several digits. No rows: only a caption."""
    wrong: Sequence[int] = ()
    """The cells to mark, counted in reading order."""

    @property
    def digits(self) -> int:
        """The length of its longest symbol."""
        return max((max(map(len, row)) for row in self.rows if not isinstance(row, str)), default=1)


def paint_of(symbol: str) -> str:
    """The key of a symbol's paint and ink."""
    return symbol if symbol in PAINTS else "+"


class Row(NamedTuple):
    title: str
    pictures: Sequence[Picture]
    about: str = ""
    """For a step, a sentence on what it does."""
    depth: int = 0
    """For a step, how many loops are around it."""


def picture(name: str, cells: Grid) -> Picture:
    height, width = cells.shape
    text: Sequence[str] = cells.tobytes().translate(_SYMBOLS).decode()
    if "+" in text:
        text = [_WORDS[cell] for cell in cells.tobytes()]
    return Picture(f"{name} {height}x{width}".strip(), [text[at : at + width] for at in range(0, len(text), width)])


def judged(name: str, cells: Grid, answer: Grid | None) -> Picture:
    """A result, with how it differs from the answer if that is known."""
    plain = picture(name, cells)
    if answer is None:
        return plain
    if cells.shape != answer.shape:
        return plain._replace(caption=f"{plain.caption}: wrong size")
    wrong = np.flatnonzero(cells != answer).tolist()
    return Picture(f"{plain.caption}: " + (f"{len(wrong)} wrong" if wrong else "right"), plain.rows, wrong)


class Example(NamedTuple):
    title: str
    input: Grid
    output: Grid | None
    output_name: str = "output"

    def row(self) -> Row:
        outputs = [] if self.output is None else [picture(self.output_name, self.output)]
        return Row(self.title, [picture("input", self.input), *outputs])


def examples(task: Task, answers: Sequence[Grid] = ()) -> Iterator[Example]:
    """The training pairs, then the tests."""
    for number, pair in enumerate(task.train, 1):
        yield Example(f"Training pair {number}", *pair)
    for number, test in enumerate(task.tests, 1):
        yield Example(f"Test {number}", test, answers[number - 1] if answers else None, "expected")
