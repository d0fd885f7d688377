"""Selection and survival. A population holds genomes and their credits and no value of the arena, so it can last."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from kernel.bank.waves import BIT
from kernel.breeding.arrays import Floats, Individuals
from kernel.breeding.broods import FATHER, LEAST_CREDIT, MOTHER, OFFSPRING, PAIR, SURE
from kernel.breeding.codons import MAX_CODONS
from kernel.dsl.piece import Ints

CAPACITY, SURVIVORS, NEWCOMERS = 900, 680, 500
BROODS, BROOD = 24, 128
"""A generation has so many broods of so many offspring."""
DRAWN_BROODS = 3
"""Those that have no parents."""
PRESSURE = 2.5
BIT_PRICES = np.array([0.04, 0.08, 0.16])
"""What a bit of length takes from an individual's standing, which is the log of its share of the broods."""
KIN_DELAY = 0.7
"""An individual's share falls with this power of its place in its family, so that no one family takes over."""
BARS = (1.0, 0.95, 0.75, 0.5)
"""Each brood draws the share of its mother's credit that an offspring must reach."""


def _merit(credits: Floats) -> Floats:
    """The first tenth of the outputs counts for more than the fifth, and so does the last."""
    return PRESSURE * np.log((credits + 0.05) / (1.2 - credits))


def _blank(rows: int, pairs: int) -> Individuals:
    genomes, credits = np.zeros((rows, MAX_CODONS + 1), np.int64), np.zeros((rows, pairs))
    return Individuals(genomes, credits, *np.zeros((5, rows), np.int64))


class Population:
    def __init__(self, pairs: int, seed: int) -> None:
        self._dice, self.count, self.room = np.random.default_rng(seed), 0, _blank(0, pairs)
        """The first `count` rows of the room are alive."""
        self._handed_on: dict[int, int] = {}

    @contextmanager
    def awake(self) -> Iterator[Individuals]:
        """With room for `NEWCOMERS` more. At rest it takes a fifth of the memory, so a search can keep hundreds."""
        resting, self.room = self.room, _blank(CAPACITY + NEWCOMERS, self.room.credits.shape[1])
        for column, rows in zip(self.room, resting, strict=True):
            column[: self.count] = rows
        try:
            yield self.room
        finally:
            genomes, *others = self._alive
            self.room = Individuals._make([genomes.astype(np.int16), *map(np.copy, others)])

    @property
    def _alive(self) -> Individuals:
        return self.room.between(0, self.count)

    def _standings(self) -> Floats:
        """By the price of a bit, the case and the individual. The first case weighs all pairs alike, the others one."""
        alive = self._alive
        mean = alive.credits.mean(axis=1)
        merits = _merit(np.vstack([mean, (mean + 2 * alive.credits.T) / 3]))
        return merits - BIT_PRICES[:, None, None] * alive.costs / BIT

    def _crowding(self, standings: Floats) -> Floats:
        families = self._alive.families
        order, places = np.lexsort((-standings, families)), np.empty(self.count)
        places[order] = np.arange(self.count) - np.searchsorted(families[order], families[order])
        return KIN_DELAY * np.log1p(places)

    def plan(self, select: bool) -> tuple[Ints, Floats]:
        """The next generation's broods and their bars, for `breed`. Without `select`, none has parents.

        Each brood draws a case and a price, and goes to the individual that is then owed most.
        """
        dice, alive, pairs = self._dice, self._alive, self.room.credits.shape[1]
        plan, bars = np.full((BROODS, 4), -1), np.zeros((BROODS + 1, pairs))
        plan[:, PAIR], plan[:, OFFSPRING] = dice.integers(pairs, size=BROODS), BROOD
        if not self.count:
            return plan, bars
        standings, mothers, drawn = self._standings(), list[int](), DRAWN_BROODS if select else BROODS
        prices, cases = dice.integers(len(BIT_PRICES), size=BROODS), dice.integers(-pairs, pairs + 1, size=BROODS)
        for row in standings[prices, cases.clip(0)] - self._crowding(standings[1, 0]):
            mothers.append(int((row - np.log1p(alive.broods)).argmax()))
            alive.broods[mothers[-1]] += 1
        credits = alive.credits[mothers]
        plan[drawn:, MOTHER], plan[:, FATHER] = mothers[drawn:], dice.permutation(mothers)
        # A pair that the mother has right can show no gain.
        plan[:, PAIR] = ((1.02 - credits) * dice.random(credits.shape)).argmax(axis=1)
        bars[:-1] = credits * dice.choice(BARS, BROODS)[:, None] - 1e-6
        bars[:drawn], bars[-1] = BARS[-1] * np.median(credits, axis=0), alive.credits.max(axis=0)
        return plan, bars

    def survive(self, count: int) -> None:
        """There are now `count`. Of those that do alike the shortest stays, and then those that lead on some case."""
        new, self.count = self.room.between(self.count, count), count
        rounded = (new.credits * 1e6).round().astype(np.int64)
        # Where the pairs cannot tell individuals apart any more, each other guess is worth having.
        telling = np.column_stack([new.families, new.guesses * (new.credits.min(axis=1) > SURE), rounded])
        new.behaviours[:], new.broods[:] = telling @ 7919 ** np.arange(telling.shape[1]), 0
        alive = self._alive
        order = np.argsort(alive.costs, kind="stable")
        order = order[alive.credits[order].max(axis=1) >= LEAST_CREDIT]
        self._keep(order[np.unique(alive.behaviours[order], return_index=True)[1]])
        if self.count > CAPACITY:
            standings = self._standings()
            behind = (standings - standings.max(axis=2, keepdims=True)).max(axis=(0, 1))
            self._keep(np.argsort(self._crowding(behind) - behind, kind="stable")[:SURVIVORS])

    def _keep(self, kept: Ints) -> None:
        self.count = len(kept)
        for column in self.room:
            column[: self.count] = column[kept]

    @property
    def best(self) -> tuple[float, float]:
        """The mean credit and the bits of the individual that stands first."""
        if not self.count:
            return 0.0, 0.0
        first = self._standings()[1, 0].argmax()
        return float(self.room.credits[first].mean()), float(self.room.costs[first] / BIT)

    def elite(self, each: int) -> Ints:
        """The genomes of the first `each` at every price of a bit, unless their like has been given before."""
        alive, found = self._alive, []
        standings = self._standings()[:, 0] if self.count else np.zeros((2, 0))
        order = np.argsort(self._crowding(standings[1]) - standings, axis=1, kind="stable")[:, :each]
        for at in dict.fromkeys(order.T.ravel().tolist()):
            if alive.costs[at] < self._handed_on.get(alive.behaviours[at], np.inf):
                self._handed_on[alive.behaviours[at]] = alive.costs[at]
                found.append(at)
        return alive.genomes[found]
