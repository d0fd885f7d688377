"""Grids, their colours and their limits."""

import json
import reprlib
from itertools import chain

import numpy as np
from numpy.typing import NDArray

type Grid = NDArray[np.uint8]

MAX_SIDE = 64
COLOURS = ("black", "blue", "red", "green", "yellow", "grey", "magenta", "orange", "azure", "maroon")

_CELLS = frozenset(range(len(COLOURS)))


def as_grid(rows: object) -> Grid:
    """A checked copy of an array or of nested lists. Raises a ValueError that says what is wrong with them."""
    if isinstance(rows, np.ndarray):
        rows = rows.tolist()
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise ValueError("a grid must be a list of rows, each a list of colours")
    if not rows or not any(rows):
        raise ValueError("the grid is empty")
    height, width = len(rows), len(rows[0])
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise ValueError(f"ragged rows: row {number} has length {len(row)}, row 1 has length {width}")
    if max(height, width) > MAX_SIDE:
        raise ValueError(f"the grid is {height} by {width}, over the limit of {MAX_SIDE} a side")
    cells = list(chain.from_iterable(rows))
    if not (set(map(type, cells)) <= {int, float} and _CELLS.issuperset(cells)):
        at = next(at for at, cell in enumerate(cells) if type(cell) not in (int, float) or cell not in _CELLS)
        shown = json.dumps(cells[at]) if isinstance(cells[at], bool | None) else reprlib.repr(cells[at])
        raise ValueError(f"row {at // width + 1}, column {at % width + 1} holds {shown}, not a colour from 0 to 9")
    return np.array(cells, dtype=np.uint8).reshape(height, width)
