"""The engine's speed on one core, over the training tasks: individuals, primitives, compiling and starting."""

import argparse
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from kernel.fit.canvases import Gallery

from kernel.bank.enumeration import stages
from kernel.dsl.arena import Arena
from kernel.dsl.store import FIRST_VALUE, MEMO
from kernel.dsl.types import LAYERS
from kernel.files.sources import load_tasks
from kernel.fit.problem import Problem
from kernel.solver.search import compile_all, solve_task
from kernel.solver.settings import Settings

START = [sys.executable, "-c", "from kernel.solver.search import compile_all; compile_all()"]


def individuals_per_second(tasks, evaluations):
    """Through breeding, mapping, evaluation, loss and ranking."""
    solutions = [solve_task(task, Settings("ge", evaluations=evaluations)) for task in tasks]
    return sum(one.evaluations for one in solutions) / sum(one.seconds for one in solutions)


def applications_per_second(tasks):
    """Every stage that enumeration uses, once on all of a task's inputs, with hashing and storing."""
    applications, seconds = 0, 0.0
    for task in tasks:
        bank = Gallery(Problem.of(Arena(), task.train, task.tests, lambda _: None)).bank
        image, layers = bank.scope.names["figure"][0], bank["LAYERS"][0].value
        calls = []
        for primitive, slot, others, _ in stages(bank, bank.recipes("STAGE")):
            values = [one.value for one in others]
            values.insert(slot, layers if primitive.parameters[slot] is LAYERS else image)
            calls.append((primitive.kernel, (bank.scope.arena.words, *(values * 4)[:4])))
        bank.scope.arena.words[MEMO:FIRST_VALUE] = 0
        started = time.process_time()
        for kernel, arguments in calls:
            kernel(*arguments)
        applications, seconds = applications + len(calls), seconds + time.process_time() - started
    return applications / seconds


def seconds_to_start(cache):
    started = time.monotonic()
    subprocess.run(START, check=True, env=os.environ | {"ARC_EVOLVE_CACHE": cache})
    return time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=20_000, help="individuals for each task")
    parser.add_argument("--warm", action="store_true", help="skip the cold compile")
    arguments = parser.parse_args()
    tasks = list(load_tasks("arc1-train").tasks.values())
    compile_all()
    print(f"individuals a second: {individuals_per_second(tasks, arguments.evaluations):,.0f}")
    print(f"primitive applications a second: {applications_per_second(tasks):,.0f}")
    if not arguments.warm:
        with tempfile.TemporaryDirectory() as cache:
            print(f"cold compile: {seconds_to_start(cache):.1f} s")
            print(f"warm start: {np.median([seconds_to_start(cache) for _ in range(3)]):.2f} s")


if __name__ == "__main__":
    main()
