"""How much a task's examples can tell, whatever program fits them."""

import numpy as np

from kernel.grid import COLOURS, Grid
from kernel.task import Pair, Task

COLOUR_BITS = 3.3


def _surprises(pair: Pair) -> int:
    """The output's cells that repeat neither the input there nor the cell above or to the left."""
    source, result = pair
    expected = source == result if source.shape == result.shape else np.zeros(result.shape, bool)
    expected[1:] |= result[1:] == result[:-1]
    expected[:, 1:] |= result[:, 1:] == result[:, :-1]
    return int(result.size - expected.sum())


def output_bits(task: Task) -> float:
    """About how many bits the training outputs hold. A program much longer than that may fit them by chance."""
    return COLOUR_BITS * sum(map(_surprises, task.train))


def accident_chance(length: float, evidence: float) -> float:
    """About how likely some program of this length would fit outputs that hold `evidence` bits, rule or no rule."""
    return 1 / (1 + 2 ** min((evidence - length / 3 - 8) / 2, 50))


def _counts(grid: Grid) -> np.ndarray:
    return np.bincount(grid.ravel(), minlength=len(COLOURS))


def untaught_share(task: Task, source: Grid, guess: Grid) -> float:
    """The share of cells that `guess` leaves in a colour new to the test, if training changes most of its figure."""
    if source.shape != guess.shape or any(x.shape != y.shape for x, y in task.train):
        return 0.0
    kept = np.concatenate([np.extract((x != _counts(x).argmax()) & (x > 0), x == y) for x, y in task.train])
    taught = np.sum([_counts(pair.input) for pair in task.train], axis=0) > 0
    return float(np.mean(~taught[source] & (source == guess))) if 2 * kept.sum() < len(kept) else 0.0
