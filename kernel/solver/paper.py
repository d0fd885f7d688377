"""The paper's method and its baseline: whole programs, judged by the paper's loss."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import Term, colour
from kernel.evolution import loop
from kernel.evolution.genome import GENES, MAX_GENES, Tables, phenotype, tabulate
from kernel.evolution.grammar import Production, derive
from kernel.evolution.operators import Errors
from kernel.fit.distances import UNDEFINED_LOSS, distances
from kernel.solver.budget import Budget
from kernel.solver.settings import Settings
from kernel.task import Task

KEPT = 8
"""A program is offered for ranking if it is among this many best so far."""


@cache
def _tables(palette: tuple[int, ...], _primitives: int) -> Tables:
    return tabulate(derive() | {"ConstantColour": [Production(leaf=colour(index)) for index in (0, *palette)]})


def task_tables(task: Task) -> Tables:
    """The grammar, with its colours drawn from the training pairs. Black counts twice."""
    cells = np.concatenate([grid.ravel() for pair in task.train for grid in pair])
    return _tables(tuple(np.unique(cells).tolist()), len(PRIMITIVES))


def programs(task: Task, scope: Scope, settings: Settings, budget: Budget, random: Ints) -> Iterator[Term]:
    """Ever better programs, until one has no loss."""
    tables, outputs = task_tables(task), scope.arena.grids([pair.output for pair in task.train])
    best = [UNDEFINED_LOSS] * KEPT

    def fitness(values: Ints, _lengths: Ints) -> Errors:
        return distances(scope.arena.words, values, outputs, len(task.train), scope.size)

    while True:
        try:
            with scope.arena.temporary():
                for generation in loop.run(
                    tables, scope, fitness, settings.evolution, random, select=settings.method == "ge"
                ):
                    counted = budget.affordable(len(generation.values))
                    losses = generation.errors[:counted].mean(axis=1)
                    lengths = generation.individuals[:counted, GENES, MAX_GENES]
                    for index in np.lexsort((lengths, losses))[:KEPT].tolist():
                        if losses[index] < best[-1] and (losses[index] == 0 or losses[index] not in best):
                            best = sorted([*best[:-1], losses[index]])
                            yield phenotype(generation.individuals[index], tables)
                    if best[0] == 0:
                        budget.spent += counted
                        return
                    budget.charge(counted)
        except ArenaFullError:
            budget.charge(budget.affordable(settings.evolution.population))
