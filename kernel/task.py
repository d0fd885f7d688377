"""A task as the search sees it: training pairs and test inputs, never test outputs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kernel.grid import Grid

MAX_PAIRS = 32
MAX_TESTS = 16


class Pair(NamedTuple):
    input: Grid
    output: Grid


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    train: tuple[Pair, ...]
    tests: tuple[Grid, ...]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the task's grids, whatever its id."""
        digest = hashlib.sha256(f"{len(self.train)}".encode())
        for grid in (*(grid for pair in self.train for grid in pair), *self.tests):
            digest.update(bytes(grid.shape) + grid.tobytes())
        return digest.hexdigest()[:32]
