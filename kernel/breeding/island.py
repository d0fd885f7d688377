"""One population, evolving toward one aim."""

from collections.abc import Iterable, Sequence

import numpy as np

from kernel.breeding import broods
from kernel.breeding.arrays import Tables, Trial
from kernel.breeding.cases import Cases
from kernel.breeding.codons import FEATURE_PLACE, OUTPUT_PLACE, PLACES
from kernel.breeding.grammar import grammar
from kernel.breeding.population import NEWCOMERS, Population
from kernel.dsl.arena import take
from kernel.dsl.piece import Ints
from kernel.dsl.terms import IT, Term
from kernel.fit.problem import Problem

MAX_TESTS = 3
LOOP_PERCENT = 60
"""Of the individuals that are drawn for a canvas, so many place on it what they make of each member of a list."""
ADMISSION_WORK = 8


class Island:
    def __init__(self, cases: Cases, colours: Sequence[int], size: Term, seed: int, loops: bool = True) -> None:
        """New colours are drawn from `colours`. `size` is the term for the outputs' size."""
        self._cases, self._grammar = cases, grammar()
        self._codons, index = self._grammar.codons.with_size(size), self._grammar.index
        self._palette, self._room = self._codons.colours[list(colours)], broods.new_room(seed)
        self.population = Population(len(cases.pairs), seed)
        pieces, listed = loops and not cases.resized, self._codons.rows[index["for_each"], PLACES]
        self._root = np.array(
            [
                OUTPUT_PLACE if cases.resized else FEATURE_PLACE,
                *(index["place"], index["grid"] if pieces else -1, index["for_each"]),
                *(LOOP_PERCENT * pieces, listed, listed + 3),
            ]
        )

    def _arrays(self, problem: Problem) -> tuple[Tables, Trial]:
        rules, codons = self._grammar, self._codons
        examples = np.append(self._cases.pairs, np.arange(problem.pairs, problem.scope.size)[:MAX_TESTS])
        leaves = np.zeros((len(examples), len(codons.rows)), np.int64)
        for codon, term in codons.leaves.items():
            leaves[:, codon] = value = 0 if term == IT else problem.scope.value(term)
            if value and (term.op == "name" or term.args):
                leaves[:, codon] = [take(problem.words, value, one) for one in examples[:, None]]
        return (
            Tables(codons.rows, rules.costs, rules.chances, rules.starts, rules.templates, rules.pools, self._palette),
            Trial(problem.words, leaves, self._cases.frames, self._cases.planes, self._root),
        )

    def evolve(self, problem: Problem, immigrants: Iterable[Term], work: float, select: bool = True) -> None:
        """The `immigrants` join, as far as they map to codons; then generations pass for about so much `work`."""
        genomes, arena, population = self._codons.genomes(immigrants), problem.scope.arena, self.population
        with arena.temporary(), population.awake() as individuals:
            arrays = self._arrays(problem)
            for start in range(0, len(genomes), NEWCOMERS):
                lot, count = genomes[start : start + NEWCOMERS], population.count
                individuals.genomes[count : count + len(lot)] = lot
                with arena.temporary():
                    broods.judge(individuals, count, count + len(lot), *arrays, self._room)
                population.survive(count + len(lot))
                problem.charge(ADMISSION_WORK * len(lot))
            while work > 0:
                with arena.temporary():
                    plan = population.plan(select)
                    count, spent = broods.breed(individuals, population.count, *plan, *arrays, self._room)
                population.survive(count)
                work -= spent
                problem.charge(spent)

    def programs(self, genomes: Ints) -> list[Term]:
        return list(map(self._codons.phenotype, genomes))
