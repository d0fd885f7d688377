"""The cells of a canvas as items: images become rows of bytes, and are judged by what they explain."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.arena import Value
from kernel.dsl.piece import CLEAR, Ints, draw
from kernel.dsl.store import read_piece, span
from kernel.fit.bitsets import Rows, compare, pack
from kernel.fit.problem import Problem
from kernel.jit import compiled, grid_at, popcount


@compiled("void(i8[::1], i8[::1], i8[:, ::1], u1[:, ::1])")
def _project(arena: Ints, images: Ints, frames: Ints, rows: Rows) -> None:
    for index in range(len(images)):
        for example in range(len(frames)):
            piece = read_piece(arena, span(arena, images[index], example))
            start = np.int64(rows.ctypes.data) + index * rows.shape[1] + frames[example, 0]
            draw(grid_at(start, frames[example, 1], frames[example, 2]), piece.cells, piece.y, piece.x)


@compiled("f8[:, ::1](i8[:, ::1], i8[:, ::1], i8[:, ::1], i8[:, ::1], i8[::1], i8[::1])")
def _explain(agree: Ints, clash: Ints, colours: Ints, regions: Ints, wanted: Ints, open_: Ints) -> NDArray[np.float64]:
    merits = np.zeros((len(agree), len(colours) + 1))
    for index in range(len(agree)):
        for column in range(len(colours) + 1):
            for option in range(len(regions) * (2 if column else 1)):
                region, flip, gain, slips, most = regions[option % len(regions)], -(option // len(regions)), 0, 0, 0
                right = colours[column - 1] if column else agree[index]
                for word in range(len(wanted)):
                    painted = ((agree[index, word] | clash[index, word]) ^ flip) & region[word]
                    gain += popcount(painted & right[word] & wanted[word])
                    slips += popcount(painted & ~right[word] & open_[word])
                    most += popcount(wanted[word] & (right[word] if column else -1))
                merit = gain * gain / (gain + 3 * slips + 2) / max(most, 1) * (0.95 if option else 1)
                merits[index, column] = max(merits[index, column], merit)
    return merits


class CellLayout:
    """Each example starts a new word, the training pairs first."""

    def __init__(self, problem: Problem) -> None:
        self._words = problem.words
        shapes = problem.shapes([problem.canvas])[0]
        lengths = (shapes.prod(axis=1) + 63) // 64
        self.frames = np.column_stack([64 * (lengths.cumsum() - lengths), shapes])
        self.train = int(lengths[: problem.pairs].sum())
        """The number of words that hold training cells."""
        self.origins = problem.origins.repeat(lengths)[: self.train]
        place = np.arange(64 * lengths.sum()) - self.frames[:, 0].repeat(64 * lengths)
        self.valid = pack(place < shapes.prod(axis=1).repeat(64 * lengths))
        self.target = self.rows([problem.outputs])
        self.colours = np.flatnonzero(np.bincount(self.target[0], minlength=10)[:10])
        """Those that the outputs have."""
        self.by_colour = pack(self.target[:, : 64 * self.train] == self.colours[:, None])
        self.everything = self.valid[: self.train]
        agree, clash = self.compare(self.rows([problem.canvas, problem.figure], False))
        self.wrong: Ints = self.everything & ~agree[0]
        """The training cells that the canvas has wrong."""
        self.figure: Ints = agree[1] | clash[1]

    def rows(self, images: Sequence[Value] | Ints, tests: bool = True) -> Rows:
        """Images where they lie on the canvas."""
        frames = self.frames if tests else self.frames[self.frames[:, 0] < 64 * self.train]
        rows = np.full((len(images), 64 * (len(self.valid) if tests else self.train)), CLEAR, np.uint8)
        _project(self._words, np.asarray(images, np.int64), frames, rows)
        return rows

    def compare(self, rows: Rows) -> tuple[Ints, Ints]:
        """The training cells that each row gets right, and those that it gets wrong."""
        return compare(rows, self.target, self.everything)

    def explain(self, images: Ints, wanted: Ints) -> NDArray[np.float64]:
        """How well, from 0 to 1, one rule built on each image would mend the `wanted` cells.

        Column 0 takes the image's own colours. The others use it, or its complement, as a mask for each colour that is
        wanted. Each may be confined to the figure or to the background.
        """
        valid, figure = self.everything, self.figure
        regions, colours = (
            np.stack([valid, valid & figure, valid & ~figure]),
            self.by_colour[(self.by_colour & wanted).any(axis=1)],
        )
        parts = (
            self.compare(self.rows(images[start : start + 512], False)) for start in range(0, max(len(images), 1), 512)
        )
        return np.concatenate([_explain(*part, colours, regions, wanted, valid) for part in parts])
