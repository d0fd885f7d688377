"""A population that lasts: it holds genomes and their credits, and no value of the arena."""

import os
from collections.abc import Sequence

import numpy as np

from kernel.bank.waves import BIT
from kernel.breeding import broods
from kernel.breeding.cases import Cases
from kernel.breeding.grammar import (
    FEATURE_PLACE,
    MAX_CODONS,
    OUTPUT_PLACE,
    PLACES,
    SIZE,
    Grammar,
    shared_grammar,
)
from kernel.breeding.mutation import Floats
from kernel.dsl.arena import take
from kernel.dsl.piece import Ints
from kernel.dsl.terms import IT, Term
from kernel.fit.problem import Problem


def _t(name, default):
    return float(os.environ.get(name, default))


CAPACITY, NEWCOMERS = 900, 500
BROODS, BROOD = 24, int(_t("BROOD", 128))
DRAWN_BROODS = int(_t("DRAWN", 3))
"""Of each generation, that are drawn from the grammar afresh."""
LOOP_PERCENT = 60
"""Of those, on a canvas, that act on each member of a list."""
PRESSURE = _t("PRESSURE", 2.5)
BIT_PRICES = np.array([0.04, 0.08, 0.16]) * _t("PRICE", 1)
"""What a bit of length takes from the log of an individual's share of the offspring. Each brood draws one."""
BARS = (1.0, 0.95, 0.75, 0.5)
"""The share of its mother's credit that an offspring must reach. Each brood draws one."""
MAX_TESTS = 3
KIN_DELAY = _t("KIN", 0.7)


def _merit(credits: Floats) -> Floats:
    """The first tenth of the outputs counts for more than the fifth, and so does the last."""
    return PRESSURE * np.log((credits + 0.05) / (1.2 - credits))


class Population:
    def __init__(self, cases: Cases, colours: Sequence[int], size: Term, seed: int) -> None:
        """Its colours are drawn from `colours`. `size` is the term for the outputs' size."""
        self.cases, self._shared, self._grammar = cases, shared_grammar(), Grammar(shared_grammar())
        self._grammar.leaves[self._shared.codons[SIZE]] = size
        self._palette, self._dice = self._shared.colours[list(colours)], np.random.default_rng(seed)
        self._room = broods.room(seed)
        rows = CAPACITY + NEWCOMERS
        self._genomes, self._credits = np.zeros((rows, MAX_CODONS + 1), np.int64), np.zeros((rows, len(cases.pairs)))
        self._costs, self._broods = np.zeros(rows, np.int64), np.zeros(rows)
        self._keys, self._guesses = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        self._count, self._handed_on = 0, dict[int, int]()
        self.tried = 0
        """The individuals that have been run."""
        index, self._rows = self._shared.prior.index, self._shared.rows
        self._root = np.array(
            [
                OUTPUT_PLACE if cases.resized else FEATURE_PLACE,
                *(index["place"], -1 if cases.resized else index["grid"], index["for_each"]),
                0 if cases.resized else LOOP_PERCENT,
                *(self._rows[index["for_each"], PLACES] + [0, 3]),
            ]
        )

    def arrays(self, problem: Problem) -> tuple[tuple, tuple]:
        """The grammar and the cases for compiled code. They last as long as the arena's values."""
        shared, grammar, pairs = self._shared, self._grammar, np.append(self.cases.pairs, np.arange(problem.pairs, problem.scope.size)[:MAX_TESTS])
        leaves = np.zeros((len(pairs), len(grammar.rows)), np.int64)
        for codon, term in grammar.leaves.items():
            leaves[:, codon] = value = 0 if term == IT else problem.scope.value(term)
            if value and (term.op == "name" or term.args):
                leaves[:, codon] = [take(problem.words, value, pairs[at : at + 1]) for at in range(len(pairs))]
        return (
            (grammar.rows, shared.costs, shared.chances, shared.templates, shared.pools, self._palette),
            (problem.words, leaves, self.cases.frames, self.cases.planes, self._root),
        )

    def admit(self, problem: Problem, terms: Sequence[Term]) -> None:
        """Programs from elsewhere join, as far as they map to codons."""
        genomes = self._grammar.genomes(terms)
        arrays = self.arrays(problem)
        for start in range(0, len(genomes), NEWCOMERS):
            lot = genomes[start : start + NEWCOMERS]
            new = slice(self._count, self._count + len(lot))
            self._genomes[new] = lot
            with problem.scope.arena.temporary():
                broods.judge(self._genomes[new], self._credits[new], self._costs[new], self._guesses[new], *arrays)
            self._survive(new.stop)
            problem.charge(8 * len(lot))

    def advance(self, problem: Problem, arrays: tuple[tuple, tuple], select: bool) -> int:
        """One generation. Without `select`, all its individuals are drawn afresh. Returns its work."""
        plan, bars = self._plan(DRAWN_BROODS if select and self._count else BROODS)
        individuals = self._genomes, self._credits, self._costs, self._guesses, self._count
        with problem.scope.arena.temporary():
            count, tried, work = broods.breed(*individuals, plan, bars, *arrays, self._room)
        self.tried += tried
        self._survive(count)
        problem.charge(work)
        return work

    def _standings(self, count: int) -> Floats:
        """By the price of a bit, the case and the individual. The first case is all pairs together."""
        credits = self._credits[:count].T
        mean = credits.mean(axis=0)
        merits = _merit(np.vstack([mean, (mean + 2 * credits) / 3]))
        return merits - BIT_PRICES[:, None, None] * self._costs[:count] / BIT

    def _plan(self, drawn: int) -> tuple[Ints, Floats]:
        """Each brood goes to the individual that is owed most: by its standing on one case, less the broods it has had."""
        dice, count, pairs = self._dice, self._count, len(self.cases.pairs)
        plan, bars = np.full((BROODS, 4), -1), np.zeros((BROODS + 1, pairs))
        plan[:, broods.PAIR], plan[:, broods.OFFSPRING] = dice.integers(pairs, size=BROODS), BROOD
        if not count:
            return plan, bars
        credits, standings = self._credits[:count], self._standings(count)
        prices, cases = dice.integers(len(BIT_PRICES), size=BROODS), dice.integers(-pairs, pairs + 1, size=BROODS)
        chosen = standings[prices, cases.clip(0)] - self._crowding(standings[1, 0])
        mothers = []
        for row in chosen:
            mothers.append(mother := (row - np.log1p(self._broods[:count])).argmax())
            self._broods[mother] += 1
        plan[drawn:, broods.MOTHER], plan[:, broods.FATHER] = mothers[drawn:], dice.permutation(mothers)
        # A pair that the mother has right can show no gain.
        plan[:, broods.PAIR] = ((1.02 - credits[mothers]) * dice.random((BROODS, pairs))).argmax(axis=1)
        bars[:-1] = credits[mothers] * dice.choice(BARS, BROODS)[:, None] - 1e-6
        bars[:drawn] = BARS[-1] * np.median(credits[mothers], axis=0)
        bars[-1] = credits.max(axis=0)
        return plan, bars

    def _families(self, count: int) -> Ints:
        """The outermost call, or that of the body in a loop that is placed on the canvas."""
        genomes, arities = self._genomes[:count], self._grammar.rows[:, 2]
        pending = 1 + (arities.take(genomes[:, 4:40], mode="clip") - 1).cumsum(axis=1)
        body = genomes[np.arange(count), 5 + (pending == 0).argmax(axis=1)]
        return np.where((genomes[:, 1:4] == self._root[1:4]).all(axis=1), body + len(arities), genomes[:, 1])

    def _crowding(self, standings: Floats) -> Floats:
        """An individual waits for its betters of the same family, so that no one family takes over."""
        families = self._kin[: len(standings)]
        order = np.lexsort((-standings, families))
        ranks = np.empty(len(order))
        ranks[order] = np.arange(len(order)) - np.searchsorted(families[order], families[order])
        return KIN_DELAY * np.log1p(ranks)

    def _survive(self, count: int) -> None:
        """Of those that do alike in one family, the shortest stays; then those that stand best on some case."""
        self._broods[self._count : count] = 0
        families, credits = self._families(count), self._credits[:count]
        behaviours = (credits * 1e6).round().astype(np.int64) @ (7919 ** np.arange(credits.shape[1]))
        behaviours = (behaviours + self._guesses[:count] * (credits.min(axis=1) > broods.SURE)) * 1009 + families
        order = np.argsort(self._costs[:count], kind="stable")
        order = order[credits[order].max(axis=1) >= broods.LEAST_CREDIT]
        kept = order[np.unique(behaviours[order], return_index=True)[1]]
        for column in (self._genomes, self._credits, self._costs, self._guesses, self._broods):
            column[: len(kept)] = column[kept]
        self._kin, self._keys, self._count = families[kept], behaviours[kept], len(kept)
        if self._count > CAPACITY:
            standings = self._standings(self._count)
            behind = (standings - standings.max(axis=2, keepdims=True)).max(axis=(0, 1))
            kept = np.argsort(self._crowding(behind) - behind, kind="stable")[: CAPACITY * 3 // 4]
            for column in (self._genomes, self._credits, self._costs, self._guesses, self._broods):
                column[: len(kept)] = column[kept]
            self._kin, self._keys, self._count = self._kin[kept], self._keys[kept], len(kept)

    @property
    def best(self) -> tuple[float, float]:
        """The mean credit and the bits of the individual that stands first."""
        if not self._count:
            return 0.0, 0.0
        first = self._standings(self._count)[1, 0].argmax()
        return float(self._credits[first].mean()), self._costs[first] / BIT

    def elite(self, each: int, new: bool = True) -> list[Term]:
        """The first `each` at every price of a bit. With `new`, only those that have not been handed on before."""
        if not self._count:
            return []
        standings = self._standings(self._count)[:, 0]
        order = np.argsort(self._crowding(standings[1]) - standings, axis=1, kind="stable")[:, :each]
        found = []
        for at in dict.fromkeys(order.T.ravel().tolist()):
            key = int(self._keys[at])
            if not new or self._costs[at] < self._handed_on.get(key, np.inf):
                self._handed_on[key] = self._costs[at]
                found.append(self._grammar.phenotype(self._genomes[at]))
        return found
