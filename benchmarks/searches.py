"""Searches for the long benchmarks. Each is kept on disk, so that a benchmark that was stopped goes on where it was."""

from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import psutil

from kernel.pipeline.digest import solver_digest
from kernel.solver.search import compile_all, solve_task


class Searched(NamedTuple):
    right: np.ndarray
    """For each test output, whether any guess is."""
    programs: tuple[str, ...]
    seconds: float
    mebibytes: int
    """That the worker held afterwards."""


def _search(_solver, task, answers, settings, known):
    compile_all()
    solution = solve_task(task, settings, known)
    pairs = zip(solution.guesses, answers, strict=True)
    right = np.array([any(np.array_equal(guess.grid, answer) for guess in each) for each, answer in pairs])
    programs = tuple(guess.program for each in solution.guesses for guess in each)
    return Searched(right, programs, solution.seconds, psutil.Process().memory_info().rss >> 20)


def with_answers(task_set):
    return [(task, task_set.answers[id]) for id, task in task_set.tasks.items()]


def search_all(folder: Path, tasks, settings, earlier=None) -> list[Searched]:
    """`tasks` come with their answers. With `earlier` searches, each starts from their programs, as a later round."""
    compile_all()  # Once, and not in every worker.
    kept, solver = joblib.delayed(joblib.Memory(folder, verbose=0).cache(_search)), solver_digest()
    known = [each.programs for each in earlier] if earlier else [()] * len(tasks)
    # The default backend takes a long search's memory for a leak, and starts the worker again.
    return joblib.Parallel(-1, "multiprocessing", batch_size=1)(
        kept(solver, *task, settings, programs) for task, programs in zip(tasks, known, strict=True)
    )


def changes(before: list[Searched], after: list[Searched]) -> str:
    was, now = (np.concatenate([each.right for each in searches]) for searches in (before, after))
    return (
        f"{(now & ~was).sum()} gained of {(~was).sum()} missed, {(was & ~now).sum()} lost of {was.sum()} right; "
        f"mean {np.mean([each.seconds for each in after]):.1f} s, at most {max(each.mebibytes for each in after)} MiB"
    )
