"""Compare designs of evolution, and its two controls, on the tasks that the shallow passes leave.

Each task's shallow passes run once. The process then forks for every design, and each fork gets the same CPU time.
Only totals are printed.
"""

import argparse
import gc
import multiprocessing
import os
from contextlib import suppress
from functools import partial

import numpy as np
from kernel.solver.full import FullSearch
from kernel.solver.islands import Islands

from kernel.dsl.arena import Arena
from kernel.files.sources import Selection, load_tasks
from kernel.fit.problem import Problem
from kernel.solver.budget import Budget, OutOfBudgetError
from kernel.solver.ranking import Ranking
from kernel.solver.search import compile_all, generator
from kernel.solver.settings import Settings

DESIGNS = {
    "control: further enumeration": ("evolution",),
    "control: random individuals": ("breeding",),
    "all islands": (),
    "all islands, aimed at the whole error": ("residual",),
    "cell island": ("object-island", "image-island"),
    "object island": ("cell-island", "image-island"),
    "image island": ("cell-island", "object-island"),
}


def right(ranking, answers):
    pairs = zip(ranking.guesses(), answers, strict=True)
    return sum(any(np.array_equal(guess.grid, answer) for guess in guesses) for guesses, answer in pairs)


def outcomes(seconds, item):
    """Right outputs after the shallow passes and after each design; None if the shallow passes settle the task."""
    task, answers = item
    budgets = [Budget(Settings(seconds=1e6))]
    problem = Problem.of(Arena(), task.train, task.tests, lambda work: budgets[-1].charge(work))
    ranking = Ranking(task, problem)
    search = FullSearch(task, problem, ranking, Settings())
    if any(ranking.settled(enough) for enough in search.shallow()):
        return None
    counts = [right(ranking, answers)]
    for without in DESIGNS.values():
        if not (child := os.fork()):
            settings = Settings(seconds=seconds, without=without)
            budgets.append(Budget(settings))
            with suppress(OutOfBudgetError):
                for _ in search.deep(Islands(settings, generator(task, 0))):
                    pass
            os._exit(10 + right(ranking, answers))
        counts.append(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) - 10)
        assert counts[-1] >= 0, "a search failed"
    gc.collect()
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each design on each task")
    arguments = parser.parse_args()
    found = load_tasks(arguments.source, Selection(every=arguments.every))
    compile_all()
    gc.disable()
    items = [(task, found.answers[task.id]) for task in found.tasks.values()]
    with multiprocessing.get_context("fork").Pool() as pool:
        counts = np.array([row for row in pool.map(partial(outcomes, arguments.seconds), items, 1) if row])
    print(f"{len(counts)} of {len(items)} tasks left, with {counts[:, 0].sum()} outputs right already")
    for name, change in zip(DESIGNS, (counts[:, 1:] - counts[:, :1]).T, strict=True):
        print(f"{name:40} gains {change.clip(0).sum():3}  loses {-change.clip(None, 0).sum():3}")


if __name__ == "__main__":
    main()
