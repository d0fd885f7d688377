"""From candidate programs to three different guesses for each test input."""

from dataclasses import dataclass

import numpy as np

from kernel.dsl import costs
from kernel.dsl.arena import Value
from kernel.dsl.printer import program_text
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.grid import Grid
from kernel.solver.paper import distances
from kernel.solver.solution import Guess
from kernel.task import Task


def paper_guesses(task: Task, scope: Scope, terms: list[Term]) -> tuple[tuple[Guess, ...], ...]:
    outputs = scope.arena.grids([pair.output for pair in task.train])
    values = np.array([scope.value(term) for term in terms], np.int64)
    losses = distances(scope.arena.words, values, outputs, len(task.train), scope.size).mean(axis=1)
    ranked = sorted(zip(losses.tolist(), map(costs.bits, terms), range(len(terms))))
    result = []
    for example in range(len(task.train), scope.size):
        guesses = {}
        for loss, bits, index in ranked:
            grid = scope.grid(values[index], example)
            if grid is not None and len(guesses) < 3 and (key := (grid.shape, grid.tobytes())) not in guesses:
                guesses[key] = Guess(grid, program_text(terms[index]), loss, bits + int(loss * 1000), float(loss == 0))
        result.append(tuple(guesses.values()))
    return tuple(result)
