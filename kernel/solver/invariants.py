"""What every training pair obeys, and a guess should too."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kernel.grid import Grid
from kernel.task import Pair

type Facts = NDArray[np.int64]

_UNKNOWN = -1


def _facts(source: Grid, result: Grid) -> list[tuple[int, list[int]]]:
    """Facts about a pair, each group with the bits that a guess loses by departing from it."""
    before, after = np.bincount(source.ravel(), minlength=10), np.bincount(result.ravel(), minlength=10)
    had, has, same_shape = before > 0, after > 0, source.shape == result.shape
    changed = source != result if same_shape else np.ones(source.shape, bool)
    lost, gained = (np.bincount(grid[changed], minlength=10) > 0 for grid in (source, result if same_shape else source))
    turns = (result[::-1], result[:, ::-1], result[::-1, ::-1], result.T)

    def holds(*truths: object) -> list[int]:
        return [1 if truth else _UNKNOWN for truth in truths]

    return [
        (25, holds(same_shape)),
        (16, holds(changed.any(), has.sum() > 1)),
        (6, holds(result.shape[0] == result.shape[1], result.size < source.size, result.size > source.size)),
        (3, list(result.shape)),
        (6, holds(*(np.array_equal(result, turned) for turned in turns))),
        (8, holds((has <= had).all(), (had <= has).all(), (before == after).all(), (had != has).any())),
        (6, holds(*has)),
        (3, [int(has.sum()), int(has.sum() - had.sum())]),
        (8, holds(*(had & ~lost))),
        (6, holds(*(had & ~has))),
        (5, holds(*(gained & same_shape))),
        (3, holds(*(had & (before == after)))),
        (8, holds(lost.sum() == 1, not lost[before.argmax()])),
    ]


class Invariants:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        groups = [_facts(*pair) for pair in pairs]
        facts = np.array([[fact for _, facts in pair for fact in facts] for pair in groups])
        bits = np.array([bits for bits, facts in groups[0] for _ in facts])
        self._facts, self._bits = facts[0], bits * ((facts == facts[0]).all(axis=0) & (facts[0] != _UNKNOWN))

    def penalty(self, source: Grid, guess: Grid) -> int:
        """The bits that `guess` loses."""
        facts = np.array([fact for _, facts in _facts(source, guess) for fact in facts])
        return int(self._bits[facts != self._facts].sum())
