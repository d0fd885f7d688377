"""How much of one training output an image, or a list of pieces, would explain once a fitter had finished it.

A fitter can give a piece another ink, confine it to the figure or the background, paint over it, and leave pieces out.
Each of these lessens the credit, and so does every cell that is still wrong.
"""

import math

import numpy as np

from kernel.dsl.piece import CLEAR, Ints, Piece
from kernel.dsl.store import ROW, piece_at, span
from kernel.fit.bitsets import Rows
from kernel.jit import lean_helper

# The planes of a pair's cells: the output's colour, and how each cell counts.
TARGET, WANTED, HARM, REGION, CLAIMED = range(5)
PLANES = CLAIMED + 1
FULL_HARM, COVERED_HARM = 3, 1
"""Of wrong paint on a cell that the output leaves as it is, and on one that other paint will cover."""
# The columns of a pair's frame.
START, HEIGHT, WIDTH, TOTAL, RESIZED, RARITIES = range(6)
RARITY_UNIT = 64
"""The last columns say, for each region and ink, how rare a cell that wants it is: in so many units to the bit."""

OWN, ANY, INKS = 10, 11, 12
"""After the ten colours: a piece's own, and whichever each cell needs."""
GAIN, HARMLESS = 0, 1
TALLY = (2, 2, INKS)
ONE_INK, ANY_INK, ONE_REGION, UNCLEAN = 0.93, 0.5, 0.92, 0.85
"""The share of its credit that a piece keeps if it needs that much help, or has any wrong cell."""
CELLS_PER_BIT, HALVING_BITS, INK_BITS = 0.3, 25, 2
"""What the bits that choose pieces and their inks take from the cells that these mend, and from the credit."""
SIZE_CREDIT, WRONG_SIZE = 0.35, 0.55


@lean_helper
def _count(piece: Piece, frame: Ints, planes: Rows, tally: Ints) -> tuple[int, int]:
    """Returns the harm that the piece could do in each region."""
    for each in range(2):
        for ink in range(INKS):
            tally[each, GAIN, ink] = tally[each, HARMLESS, ink] = 0
    ground = figure = 0
    for i in range(max(-piece.y, 0), min(piece.cells.shape[0], frame[HEIGHT] - piece.y)):
        row = frame[START] + (i + piece.y) * frame[WIDTH] + piece.x
        for j in range(max(-piece.x, 0), min(piece.cells.shape[1], frame[WIDTH] - piece.x)):
            if piece.cells[i, j] != CLEAR:
                at = row + j
                right, harm, region = planes[TARGET, at], np.int64(planes[HARM, at]), np.int64(planes[REGION, at])
                gain = np.int64(planes[WANTED, at] > planes[CLAIMED, at])
                ground, figure = ground + int(harm * (1 - region)), figure + int(harm * region)
                tally[region, GAIN, right] += gain
                tally[region, HARMLESS, right] += harm
                tally[region, HARMLESS, ANY] += harm == COVERED_HARM
                tally[region, GAIN, ANY] += gain
                if piece.cells[i, j] == right:
                    tally[region, GAIN, OWN] += gain
                    tally[region, HARMLESS, OWN] += harm
    return ground, figure


@lean_helper
def _claim(piece: Piece, frame: Ints, planes: Rows, ink: int) -> None:
    for i in range(max(-piece.y, 0), min(piece.cells.shape[0], frame[HEIGHT] - piece.y)):
        row = frame[START] + (i + piece.y) * frame[WIDTH] + piece.x
        for j in range(max(-piece.x, 0), min(piece.cells.shape[1], frame[WIDTH] - piece.x)):
            paint = piece.cells[i, j] if ink == OWN else ink
            if piece.cells[i, j] != CLEAR and (ink == ANY or paint == planes[TARGET, row + j]):
                planes[CLAIMED, row + j] = 1


@lean_helper
def _best_ink(tally: Ints, ground: int, figure: int, frame: Ints) -> tuple[float, int]:
    """The cells that a piece mends count as far as it singles them out better than chance does."""
    best, chosen = 0.0, OWN
    for ink in range(INKS):
        worth, kept = 0.0, 1.0 if ink == OWN else ANY_INK if ink == ANY else ONE_INK
        for region in range(2 if tally[0, GAIN, ink] + tally[1, GAIN, ink] else 0):
            gain, harm = tally[region, GAIN, ink], (figure if region else ground) - tally[region, HARMLESS, ink]
            if not (gain and harm):
                worth, kept = worth + gain, kept * (ONE_REGION if harm else 1.0)
                continue
            unsure = math.log2(1 + harm / (FULL_HARM * gain)) * RARITY_UNIT / frame[RARITIES + INKS * region + ink]
            worth += UNCLEAN * gain * max(1 - unsure, 0.0) ** 2
        if worth * kept > best:
            best, chosen = worth * kept, ink
    return best, chosen


@lean_helper
def credit(arena: Ints, value: int, frame: Ints, planes: Rows, tally: Ints) -> float:
    """From 0 to 1."""
    at = span(arena, value, 0)
    first, count = arena[at], arena[at + 1]
    mended, kept, idle, harmful, bits, last_ink, inked = 0.0, 0, 0, 0, 0.0, -1, False
    for index in range(count):
        piece = piece_at(arena, first + ROW * index)
        if frame[RESIZED] and count == 1:
            piece = Piece(piece.cells, 0, 0)
        ground, figure = _count(piece, frame, planes, tally)
        worth, ink = _best_ink(tally, ground, figure, frame)
        if worth:
            mended, kept, bits, last_ink = mended + worth, kept + 1, bits + INK_BITS * (0 <= last_ink != ink), ink
            if index + 1 < count:
                _claim(piece, frame, planes, ink)
            inked |= ink != OWN
        else:
            idle += ground + figure > 0
            harmful += ground + figure > tally[0, HARMLESS, OWN] + tally[1, HARMLESS, OWN]
    for cell in range(frame[START], frame[START] + frame[HEIGHT] * frame[WIDTH] * (kept > 0) * (count > 1)):
        planes[CLAIMED, cell] = 0
    dropped = idle if inked else harmful
    if kept and dropped:
        bits += 1 + kept * math.log2(1 + dropped / kept) + dropped * math.log2(1 + kept / dropped)
    share: float = mended * mended / (mended + CELLS_PER_BIT * bits + 1e-9) / frame[TOTAL] / (1 + bits / HALVING_BITS)
    if not frame[RESIZED] or count != 1:
        return share
    height, width = arena[first + 1], arena[first + 2]
    near = (
        min(height, frame[HEIGHT]) * min(width, frame[WIDTH]) / (max(height, frame[HEIGHT]) * max(width, frame[WIDTH]))
    )
    sides = int(height == frame[HEIGHT]) + int(width == frame[WIDTH])
    if sides == 2:
        return SIZE_CREDIT + (1 - SIZE_CREDIT) * share
    return float(WRONG_SIZE * (SIZE_CREDIT * (near + sides) / 2 + (1 - SIZE_CREDIT) * share))
