"""Whole images that have the outputs' sizes: outputs themselves, or canvases to paint on."""

from typing import NamedTuple

import numpy as np

from kernel.bank.entries import Candidates, Entry, entry
from kernel.dsl.store import DIGEST
from kernel.dsl.terms import Term, call
from kernel.fit.distances import mismatch
from kernel.fit.problem import Fit, Problem

NEAREST, PROMISING, SHORTEST = 8, 40, 60
"""Of each lot of images, so many are kept for being nearest the outputs, best to paint on, and short."""
PATTERN_BITS, WRONG_BITS = 50, 20
"""What it costs to finish from a canvas that leaves the whole pattern open, and that has every cell wrong."""


class Sized(NamedTuple):
    """An image at the origin."""

    term: Term
    bits: int
    wrong: int
    open_bits: float
    """Of the outputs, that its colours leave open."""

    @property
    def fit(self) -> Fit:
        return Fit(self.term, self.bits, self.wrong)


class WholeImages:
    """The best of those seen for one problem. It holds no value of the arena."""

    def __init__(self) -> None:
        self.kept: list[Sized] = []
        self._digests: set[int] = set()
        self._worst = np.ones((2, 1))

    def judge(self, problem: Problem, images: Candidates) -> tuple[list[Sized], np.ndarray]:
        """Keep the best new ones. Returns those nearest the outputs, and the indexes of the best to paint on."""
        fresh: dict[int, int] = {}
        right = problem.sized_right(images.values)
        for index in right[np.argsort(images.bits[right], kind="stable")].tolist():
            placed = problem.scope.apply("at_origin", int(images.values[index]))
            if (digest := int(problem.words[placed + DIGEST])) not in self._digests:
                self._digests.add(digest)
                fresh[index] = placed
        indexes, values = np.array([*fresh], np.int64), np.array([*fresh.values()], np.int64)
        judged, bits = mismatch(problem.words, values, problem.outputs, problem.pairs), images.bits[indexes]
        problem.charge(len(images.values) // 16 + len(fresh))
        self._worst = np.maximum(self._worst, judged.max(axis=1, keepdims=True, initial=0))
        nearest = np.lexsort((bits, judged[0]))[:NEAREST].tolist()
        promising = np.argsort(self._to_finish(bits, judged), kind="stable")[:PROMISING].tolist()
        shortest = range(min(len(fresh), SHORTEST * (len(self.kept) < 2 * SHORTEST)))
        new = {}
        for at in sorted({*nearest, *promising, *shortest}):
            ((value, length, term),) = images.entries(indexes[at : at + 1])
            term = term if values[at] == value else call("at_origin", term)
            new[at] = Sized(term, length, int(judged[0, at]), float(judged[1, at]))
        self.kept += new.values()
        return [new[at] for at in nearest], indexes[promising]

    def _to_finish(self, bits: np.ndarray, judged: np.ndarray) -> np.ndarray:
        wrong, open_bits = np.sqrt(judged / self._worst)
        return bits + PATTERN_BITS * open_bits + WRONG_BITS * wrong

    def canvases(self) -> list[tuple[Sized, float]]:
        """Those most worth painting on, each with the bits that a program is expected to take from there."""
        if not self.kept:
            return []
        _, bits, *judged = map(np.array, zip(*((0, *one[1:]) for one in self.kept), strict=True))
        expected = self._to_finish(bits, np.array(judged))
        order = np.argsort(expected, kind="stable")[:PROMISING]
        # Of images that miss the outputs alike, one is enough.
        order = order[np.sort(np.unique(judged[1][order], return_index=True)[1])]
        return [(self.kept[at], float(expected[at])) for at in order.tolist()]

    def shortest(self) -> list[Sized]:
        return sorted(self.kept, key=lambda one: one.bits)


def recurring_outputs(problem: Problem) -> list[Entry]:
    """Small outputs that several pairs share, as literals: the task may be to choose among them."""
    grids = [problem.scope.grid(problem.outputs, pair) for pair in range(problem.pairs)]
    listed = [tuple(map(tuple, grid.tolist())) for grid in grids if grid is not None and grid.size <= 25]
    distinct = list(dict.fromkeys(listed))
    return [entry(problem.scope, Term("grid", (), rows)) for rows in distinct] if len(distinct) < len(listed) else []
