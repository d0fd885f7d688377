"""Grids, their colours and their limits."""

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.uint8]

MAX_SIDE = 64
COLOURS = ("black", "blue", "red", "green", "yellow", "grey", "magenta", "orange", "azure", "maroon")
