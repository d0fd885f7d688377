"""Generations of grammatical evolution, or of random search."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from kernel.dsl.arena import Value
from kernel.dsl.piece import Ints
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.evolution.evaluation import Evaluator
from kernel.evolution.genome import GENES, MAX_GENES, Population, Tables, empty_population
from kernel.evolution.operators import Errors, breed
from kernel.evolution.settings import EvolutionSettings

type Fitness = Callable[[Ints, Ints], Errors]
"""From values, and the lengths of their genomes, to errors."""

PATIENCE = 20
"""A run restarts after this many generations without a better best individual."""


class Generation(NamedTuple):
    individuals: Population
    values: Ints
    errors: Errors


def joined(generations: list[Generation]) -> Generation:
    return Generation(*map(np.concatenate, zip(*generations, strict=True)))


def fittest(generation: Generation, size: int) -> Generation:
    """The fittest, and only the shortest of each value, so that copies of the identity cannot take over."""
    individuals, values, errors = generation
    order = np.lexsort((individuals[:, GENES, MAX_GENES], errors.sum(axis=1)))
    kept = order[np.sort(np.unique(values[order], return_index=True)[1])[:size]]
    return Generation(individuals[kept], values[kept], errors[kept])


def run(
    tables: Tables,
    scope: Scope,
    fitness: Fitness,
    settings: EvolutionSettings,
    random: Ints,
    *,
    select: bool = True,
    known: Mapping[Term, Value] | None = None,
) -> Iterator[Generation]:
    """The offspring of each generation, until progress stalls or memory runs short; the caller then restarts.

    Without `select` every individual is random. `known` gives the values of leaves that need not be run.
    """
    evaluate = Evaluator(tables, scope, known or {})
    parents = Generation(empty_population(0), np.zeros(0, np.int64), np.zeros((0, 1)))
    best, stalled = np.inf, 0
    while stalled < PATIENCE and not evaluate.full:
        individuals, rates = empty_population(settings.population), (settings.mutation_rate, settings.mutation_strength)
        breed(parents.individuals, parents.errors, individuals, tables.rules, tables.choices, random, *rates)
        values = evaluate(individuals)
        offspring = Generation(individuals, values, fitness(values, individuals[:, GENES, MAX_GENES]))
        yield offspring
        if select:
            parents = fittest(joined([parents, offspring]) if len(parents.values) else offspring, settings.population)
            least = parents.errors[0].sum()
            best, stalled = (least, 0) if least < best else (best, stalled + 1)
