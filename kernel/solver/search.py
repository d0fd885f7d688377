"""The search for one task."""

import gc
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import INPUT
from kernel.fit.cell_recipes import CELLS
from kernel.fit.image_recipes import IMAGES, SIZED
from kernel.fit.object_recipes import OBJECTS, SEGMENTATIONS
from kernel.fit.views import VIEWS
from kernel.fit.problem import Problem
from kernel.jit import KERNELS
from kernel.solver import paper
from kernel.solver.budget import Budget, OutOfBudgetError
from kernel.solver.full import FullSearch
from kernel.solver.ranking import Ranking
from kernel.solver.settings import Settings
from kernel.solver.solution import Solution
from kernel.task import Task


@contextmanager
def _collector_off() -> Iterator[None]:
    """Compiling and searching make millions of small objects that stay alive, so collecting only costs time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_collector_off()
def compile_all() -> None:
    """Compile every kernel, or load it from the cache."""
    for primitive in PRIMITIVES.values():
        _ = primitive.kernel
    for kernel in KERNELS:
        kernel.load()
    for cookbook in (CELLS, IMAGES, OBJECTS, SEGMENTATIONS, SIZED, VIEWS):
        _ = cookbook.pools
    gc.freeze()


@_collector_off()
def solve_task(task: Task, settings: Settings) -> Solution:
    budget = Budget(settings)
    seed = hashlib.sha256(f"{settings.seed} {task.fingerprint}".encode()).digest()
    random = np.frombuffer(seed, np.int64, 1).copy()
    problem = Problem.of(Arena(), task.train, task.tests, budget.charge)
    ranking, stopped = Ranking(task, problem, by_loss=settings.method != "full"), "solved"
    try:
        if settings.method == "full":
            for enough in FullSearch(task, problem, ranking, settings).passes():
                if ranking.shortest_exact <= enough:
                    break
        else:
            for term in paper.programs(task, problem.scope, settings, budget, random):
                ranking.offer(term)
    except OutOfBudgetError as error:
        stopped = str(error)
    return Solution(ranking.guesses(), stopped, budget.seconds, budget.spent)
