"""How much a task's examples can tell, whatever program fits them."""

import math

import numpy as np

from kernel.grid import COLOURS, Grid
from kernel.task import Task

COLOUR_BITS = 3.3


def _bits(cells: np.ndarray) -> float:
    """Of the colours and places of the cells that repeat neither the one above nor the one to the left."""
    expected = np.zeros(cells.shape, bool)
    expected[1:] |= cells[1:] == cells[:-1]
    expected[:, 1:] |= cells[:, 1:] == cells[:, :-1]
    surprises = int(cells.size - expected.sum())
    return COLOUR_BITS * surprises + (surprises - 1) * math.log2(cells.size / surprises)


def output_bits(task: Task) -> float:
    """About how many bits the training outputs hold, each as it is or as an edit of its input.

    A program much longer than that may fit them by chance.
    """
    return sum(
        min(_bits(y), _bits(np.where(x == y, len(COLOURS), y)) if x.shape == y.shape else math.inf)
        for x, y in task.train
    )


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


def is_unlisted(task: Task, source: Grid) -> bool:
    """Whether the pairs rename colours by a table with several results, and `source` has a colour that it lacks."""
    if any(x.shape != y.shape for x, y in task.train):
        return False
    table = np.zeros((len(COLOURS), len(COLOURS)), bool)
    for x, y in task.train:
        table[x, y] = True
    results = (table & ~np.eye(len(COLOURS), dtype=bool)).any(axis=0)
    return bool(table.sum(axis=1).max() == 1 and results.sum() > 1 and not table[source].any(axis=2).all())
