"""Where in the outputs a piece shows, in its own colours or in any one ink."""

import numpy as np

from kernel.dsl.piece import CLEAR, Ints, Piece, zeros
from kernel.dsl.store import read_piece, span
from kernel.fit.bitsets import Rows
from kernel.fit.cell_states import EXPOSED, KIND, WANTED
from kernel.fit.values import ROW_STEP
from kernel.jit import compiled, helper

FIXED, MOVED, ROLLED = range(3)
"""How a piece may get to its place."""
OWN_WORTH, INKED_WORTH, COVERED_COST = 4, 3, 3
"""What a mended cell adds to a gain, in the piece's own colour and in another; and what a wrong cell takes away."""
KEPT = 24
"""So many places for each item: those that gain most, and of these the nearest."""
_FAR = 256


@helper
def _solid(piece: Piece) -> Ints:
    """The row, column and colour of each solid cell."""
    height, width = piece.cells.shape
    found, count = zeros(3 * height * width).reshape(height * width, 3), 0
    for i in range(height):
        for j in range(width):
            if piece.cells[i, j] != CLEAR:
                found[count, 0], found[count, 1], found[count, 2] = i, j, piece.cells[i, j]
                count += 1
    return found[:count]


@helper
def _gain(cells: Ints, y: int, x: int, frame: Ints, target: Rows, states: Rows, rolled: bool) -> int:
    """Of `cells` with their corner at (y, x): -1 if they do not show there. Other paint may cover a few."""
    start, height, width = frame[0], frame[1], frame[2]
    own = inked = shown = covered = 0
    ink, is_own, is_inked = -1, True, True
    for index in range(len(cells)):
        i, j = cells[index, 0] + y, cells[index, 1] + x
        if rolled:
            i, j = i - height * (i >= height), j - width * (j >= width)
        if 0 <= i < height and 0 <= j < width:
            state, right = np.int64(states[start + i * width + j]), np.int64(target[start + i * width + j])
            painted, mended = state & KIND != EXPOSED, state & WANTED > 0
            if cells[index, 2] == right:
                shown += painted
                own += OWN_WORTH * (painted and mended)  # type: ignore[assignment]
            else:
                covered += 1
                is_own = is_own and painted and covered <= 2 + shown // 2
            ink = right if ink < 0 else ink  # type: ignore[assignment]
            is_inked = is_inked and painted and ink == right
            inked += INKED_WORTH * mended  # type: ignore[assignment]
            if not (is_own or is_inked):
                return -1
    return max(own - COVERED_COST * covered if is_own and ink >= 0 else -1, inked if is_inked and ink >= 0 else -1)


@compiled("i8[:, ::1](i8[::1], i8, i8[::1], i8[:, ::1], u1[::1], u1[::1], i8)")
def placements(arena: Ints, image: int, owners: Ints, frames: Ints, target: Rows, states: Rows, how: int) -> Ints:
    """Rows of an item, a move that takes its piece to where it shows, the gain, and a number for that place.

    A piece that shows where it is gains at least 1.
    """
    found, count = np.empty((len(owners) * KEPT, 4), np.int64), 0
    merits, moves = zeros(KEPT + 1), zeros(KEPT + 1)
    for item in range(len(owners)):
        piece, frame = read_piece(arena, span(arena, image, item)), frames[owners[item]]
        cells, (height, width), kept = _solid(piece), piece.cells.shape, 0
        if not len(cells) or (how == ROLLED and (height != frame[1] or width != frame[2])):
            continue
        top, bottom, left, right = piece.y, piece.y + 1, piece.x, piece.x + 1
        if how == MOVED:
            top, bottom, left, right = 1 - height, frame[1], 1 - width, frame[2]
        elif how == ROLLED:  # Each roll can be had both ways round.
            top, bottom, left, right = -height, height, -width, width
        for y in range(top, bottom):
            for x in range(left, right):
                if how == ROLLED:
                    gain = _gain(cells, y % height, x % width, frame, target, states, True)
                else:
                    gain = _gain(cells, y, x, frame, target, states, False)
                down, across = y - piece.y, x - piece.x
                if gain > 0 or (gain == 0 and not down and not across):
                    merit, at = _FAR * max(gain, 1) + max(_FAR - 1 - abs(down) - abs(across), 0), kept
                    while at and merits[at - 1] < merit:
                        merits[at], moves[at] = merits[at - 1], moves[at - 1]
                        at -= 1
                    merits[at], moves[at], kept = merit, ROW_STEP * down + across, min(kept + 1, KEPT)
        for at in range(kept):
            found[count, 0], found[count, 1], found[count, 2] = item, moves[at], merits[at] // _FAR
            found[count, 3] = ROW_STEP * (_FAR * (4 * owners[item] + 2) + piece.y) + piece.x + moves[at]
            count += 1
    return found[:count]
