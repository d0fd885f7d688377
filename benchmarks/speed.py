"""The engine's speed on one core, over the training tasks: individuals, enumeration, compiling and starting."""

import argparse
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from kernel.bank.enumeration import Allowance, Enumeration
from kernel.dsl.arena import Arena
from kernel.files.sources import Selection, load_tasks
from kernel.fit.problem import Definitions, Examples, Problem, backgrounds
from kernel.prior.parts import Role
from kernel.solver.search import compile_all, solve_task
from kernel.solver.settings import Settings

START = [sys.executable, "-c", "from kernel.solver.search import compile_all; compile_all()"]


def individuals_per_second(tasks, evaluations):
    """Through breeding, mapping, evaluation, loss and ranking."""
    solutions = [solve_task(task, Settings("ge", evaluations=evaluations)) for task in tasks]
    return sum(one.evaluations for one in solutions) / sum(one.seconds for one in solutions)


def enumerated_per_second(tasks, expressions):
    """Evaluations, as the budget counts them: each lists an expression, runs it on all inputs and stores it."""
    charges, seconds = [], 0.0
    for task in tasks:
        examples = Examples.of(task)
        bank = Problem.of(Arena(), examples, Definitions(backgrounds(examples.inputs)[0]), lambda _: None).bank()
        enumeration, started = Enumeration(Role.FEATURE, bank, Allowance()), time.process_time()
        enumeration.advance(bank.scope, expressions, charges.append)
        seconds += time.process_time() - started
    return sum(charges) / seconds


def seconds_to_start(cache):
    started = time.monotonic()
    subprocess.run(START, check=True, env=os.environ | {"ARC_EVOLVE_CACHE": cache})
    return time.monotonic() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--evaluations", type=int, default=20_000, help="individuals, and expressions, for each task")
    parser.add_argument("--every", type=int, default=1, help="only every Nth task")
    parser.add_argument("--warm", action="store_true", help="skip the cold compile")
    arguments = parser.parse_args()
    tasks = list(load_tasks("arc1-train", Selection(every=arguments.every)).tasks.values())
    compile_all()
    print(f"individuals a second: {individuals_per_second(tasks, arguments.evaluations):,.0f}")
    print(f"evaluations of enumeration a second: {enumerated_per_second(tasks, arguments.evaluations):,.0f}")
    if not arguments.warm:
        with tempfile.TemporaryDirectory() as cache:
            print(f"cold compile: {seconds_to_start(cache):.1f} s")
            print(f"warm start: {np.median([seconds_to_start(cache) for _ in range(3)]):.2f} s")


if __name__ == "__main__":
    main()
