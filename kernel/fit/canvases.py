"""Canvases: images of the output's size, on which every task is a same-shape task."""

from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from kernel.bank.bank import Bank, Entry, entry, shortest
from kernel.bank.enumeration import Enumeration, stages
from kernel.dsl.terms import GRID, INPUT, Term, call, number
from kernel.dsl.types import COLOUR, DIRECTION, IMAGE, LAYERS, NUMBER
from kernel.fit.bitsets import Reading
from kernel.fit.cells import Easel, Fit
from kernel.fit.image_recipes import IMAGES, SIZED
from kernel.fit.judging import mismatch
from kernel.fit.problem import BACKGROUND, FIGURE, Problem, values_of
from kernel.fit.sizes import sizes

MAX_SIZED = 12_000
MAX_RESIZED = 3_000


@lru_cache(maxsize=4096)
def _from_input(term: Term, figure: Term) -> Term:
    """A term over the input as `grid`, rewritten to hold where `grid` is another canvas. `figure` defines that name."""
    if term.op == "name":
        return INPUT if term == GRID else _from_input(figure, figure) if term == FIGURE else term
    return Term(term.op, tuple([_from_input(arg, figure) for arg in term.args]), term.data)


def _around(canvas: Term) -> Term:
    """The figure, moved as `canvas` was."""
    if canvas.op != "at_origin":
        return FIGURE
    return call("move", FIGURE, call("stretch", call("position", canvas.args[0]), number(-1)))


class Gallery:
    """Whole images made from the input, and those among them that have the outputs' sizes."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.scope = problem.on(problem.scope.value(INPUT))
        self.bank = Bank(self.scope, IMAGES, {"COLOUR": problem.colours(self.scope.value(INPUT))}, problem.charge)
        self.sized: list[Entry] = []
        """At the origin, shortest first."""
        self.fields: list[Entry] = []
        self._judged = np.zeros((2, 0))
        self._known: set[int] = set()

    def fork(self) -> "Gallery":
        """A copy that may grow inside the present `temporary` block of the arena, but not by enumeration."""
        fork = copy(self)
        fork.bank, fork.sized, fork._known = self.bank.fork(), list(self.sized), set(self._known)
        return fork

    @cached_property
    def seeds(self) -> list[Entry]:
        pools = {IMAGE: "SEED", LAYERS: "LAYERS", COLOUR: "KEY_COLOUR", NUMBER: "SMALL_NUMBER", DIRECTION: "DIRECTION"}
        return shortest(self.bank["SEED"] + self.bank.custom(IMAGE, pools))

    @cached_property
    def enumeration(self) -> Enumeration:
        steps = stages(self.bank, self.bank.recipes("STAGE"))
        return Enumeration(self.bank, self.seeds, self.bank["LAYERS"], steps, self.problem.charge)

    @cached_property
    def _sizes(self) -> list[Entry]:
        return sizes(self.problem, self.scope, self.bank["AMOUNT"], sorted(self.sized, key=lambda one: one.bits))[:2]

    def hang(self, images: list[Entry]) -> list[Fit]:
        """Keep the images that have the right size. Returns the shortest of those that are the outputs."""
        fresh, words = [], self.problem.words
        for index in self.problem.sized_right(values_of(images)).tolist():
            one = images[index]
            placed = self.scope.apply("at_origin", one.value)
            if placed not in self._known:
                self._known.add(placed)
                fresh.append(one if placed == one.value else Entry(placed, one.bits, call("at_origin", one.term)))
        judged = mismatch(words, values_of(fresh), self.problem.outputs, self.problem.pairs)
        self.problem.charge(len(images) // 16 + len(fresh))
        self.sized += fresh
        self._judged = np.concatenate([self._judged, judged], axis=1)
        if len(self.sized) > MAX_SIZED:
            kept = np.sort(np.argsort(self._promise(), kind="stable")[: MAX_SIZED // 2])
            self.sized, self._judged = [self.sized[at] for at in kept.tolist()], self._judged[:, kept]
        best = np.lexsort(([one.bits for one in fresh], judged[0]))[:8].tolist()
        return [Fit(self.problem.close(INPUT, fresh[at].term), fresh[at].bits, int(judged[0, at])) for at in best]

    def adapted(self) -> list[Entry]:
        """Images brought to the predicted sizes."""
        given = {name: self.bank[name] for name in ("SMALL", "BOX", "PANELS", "TINT", "AMOUNT")}
        given |= {"SIZE": self._sizes, "COLOUR": self.problem.colours(self.problem.outputs)}
        bank = Bank(self.scope, SIZED, given, self.problem.charge)
        self.fields = bank["FIELD"]
        return bank["CANVAS"] + self._recurring_outputs()

    def resized(self) -> list[Entry]:
        """The shortest enumerated images, brought to the predicted sizes."""
        given = {"FOUND": self.enumeration.images[:MAX_RESIZED], "SIZE": self._sizes}
        return Bank(self.scope, SIZED, given, self.problem.charge)["RESIZED"]

    def _recurring_outputs(self) -> list[Entry]:
        """Small outputs that several pairs share, as literals: the task may be to choose among them."""
        grids = [self.scope.grid(self.problem.outputs, pair) for pair in range(self.problem.pairs)]
        listed = [tuple(map(tuple, grid.tolist())) for grid in grids if grid is not None and grid.size <= 25]
        distinct = list(dict.fromkeys(listed))
        return [entry(self.scope, Term("grid", (), rows)) for rows in distinct] if len(distinct) < len(listed) else []

    def _promise(self) -> NDArray[np.float64]:
        wrong, open_bits = np.sqrt(self._judged / self._judged.max(axis=1, keepdims=True).clip(1))
        return np.array([one.bits for one in self.sized]) + 50 * open_bits + 20 * wrong

    def canvases(self) -> list[Entry]:
        """The images most worth painting on: short, and telling much about the outputs."""
        if not self.sized:
            return []
        order, open_bits = np.argsort(self._promise(), kind="stable")[:40], self._judged[1]
        # Of images that miss the outputs alike, one is enough.
        return [self.sized[at] for at in order[np.sort(np.unique(open_bits[order], return_index=True)[1])].tolist()]

    def easel(self, canvas: Entry, whole: bool = False) -> Easel:
        """An easel on `canvas`. With `whole`, its `figure` is all of the input's, lying as it did around the canvas."""
        filled = call("fill", canvas.term, BACKGROUND)
        value = self.scope.value(filled)
        problem = self.problem
        if whole:
            problem = replace(problem, figure=_from_input(_around(canvas.term), problem.figure))
        term = canvas.term if value == canvas.value else filled
        return Easel(problem, self._relocated(Entry(value, canvas.bits, term)))

    def lend(self, easel: Easel) -> None:
        """Give `easel` the shortest images and those that explain most."""
        order = sorted(self.sized, key=lambda one: one.bits)
        easel.add(map(self._relocated, order[:60]), Reading.IMAGE)
        easel.add(map(self._relocated, self.fields), Reading.FIELD)
        for images, reading in easel.useful(order[60:], 40):
            easel.add(map(self._relocated, images), reading)

    def _relocated(self, one: Entry) -> Entry:
        """An entry, as it must be written on an easel."""
        return Entry(one.value, one.bits, _from_input(one.term, self.problem.figure))
