"""The search for one task."""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError
from kernel.dsl.piece import Ints
from kernel.dsl.program import parse
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.store import ArenaFullError
from kernel.fit.cell_recipes import CELLS
from kernel.fit.image_recipes import IMAGES, SIZED
from kernel.fit.object_recipes import OBJECTS, SEGMENTATIONS
from kernel.fit.problem import Problem
from kernel.fit.views import VIEWS
from kernel.jit import KERNELS
from kernel.solver import paper
from kernel.solver.budget import Budget, OutOfBudgetError
from kernel.solver.full import FullSearch
from kernel.solver.islands import Islands
from kernel.solver.ranking import Ranking
from kernel.solver.sample import sample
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
        # A cycle left in an older generation would hold its arena through the next searches.
        gc.collect(1)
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


def generator(task: Task, seed: int) -> Ints:
    """The state of a random generator that depends on the seed and the task's content alone."""
    return np.frombuffer(hashlib.sha256(f"{seed} {task.fingerprint}".encode()).digest(), np.int64, 1).copy()


def _is_sure(ranking: Ranking, confidence: float) -> bool:
    return not confidence or all(guesses[0].confidence >= confidence for guesses in ranking.guesses())


@_collector_off()
def solve_task(task: Task, settings: Settings, known: Sequence[str] = ()) -> Solution:
    """`known` holds the texts of programs from earlier searches of the task, which are ranked with the new ones."""
    budget = Budget(settings)
    random = generator(task, settings.seed)
    arena, seen = Arena(), sample(task)
    problem, whole = (Problem.of(arena, each.train, each.tests, budget.charge) for each in (seen, task))
    ranking, stopped = Ranking(task, whole, by_loss=settings.method != "full"), "solved"
    try:
        for text in known:
            with suppress(ProgramError):
                ranking.offer(parse(text).term)
        if settings.method == "full":
            search = FullSearch(seen, problem, ranking, settings)
            for enough in chain(search.shallow(), search.wider(), search.deep(Islands(settings, random))):
                if ranking.settled(enough) and _is_sure(ranking, settings.confidence):
                    break
            else:
                stopped = "exhausted"
        else:
            for term in paper.programs(seen, problem.scope, settings, budget, random):
                ranking.offer(term)
    except OutOfBudgetError as error:
        stopped = str(error)
    except ArenaFullError:
        stopped = "memory"
    return Solution(ranking.guesses(), stopped, budget.seconds, budget.spent)
