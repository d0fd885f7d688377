"""The search for one task."""

import hashlib
from contextlib import suppress

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.scope import Scope
from kernel.jit import KERNELS
from kernel.solver import paper
from kernel.solver.budget import Budget, OutOfBudgetError
from kernel.solver.ranking import paper_guesses
from kernel.solver.settings import Settings
from kernel.solver.solution import Solution
from kernel.task import Task


def compile_all() -> None:
    """Compile every kernel, or load it from the cache."""
    for primitive in PRIMITIVES.values():
        _ = primitive.kernel
    for kernel in KERNELS:
        kernel.load()


def solve_task(task: Task, settings: Settings) -> Solution:
    budget = Budget(settings)
    seed = hashlib.sha256(f"{settings.seed} {task.fingerprint}".encode()).digest()
    random = np.frombuffer(seed, np.int64, 1).copy()
    scope = Scope.of(Arena(), [*(pair.input for pair in task.train), *task.tests])
    terms, stopped = [], "solved"
    try:
        for term in paper.programs(task, scope, settings, budget, random):
            terms.append(term)
    except OutOfBudgetError as error:
        stopped = str(error)
    return Solution(paper_guesses(task, scope, terms[-24:]), stopped, budget.seconds, budget.spent)
