"""Evolution against its controls, on the tasks that a short search misses. Only totals are printed.

Every arm is a later round: it starts from the programs that the short search guessed, which are kept in `--out`.
"""

import argparse
from pathlib import Path

import joblib
import numpy as np

from kernel.files.disguise import disguised
from kernel.files.sources import Selection, load_tasks
from kernel.pipeline.digest import solver_digest
from kernel.solver.search import compile_all, solve_task
from kernel.solver.settings import Settings

ARMS = {"evolution": (), "no breeding": ("breeding",), "agenda alone": ("evolution",)}


def searched(_solver, task, settings, known):
    compile_all()
    return solve_task(task, settings, known).guesses


def right(guesses, answers):
    pairs = zip(guesses, answers, strict=True)
    return np.array([any(np.array_equal(guess.grid, answer) for guess in each) for each, answer in pairs])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="where searches are kept, so that a run can go on")
    parser.add_argument("--every", type=int, default=1, help="only every Nth task")
    parser.add_argument("--first", type=float, default=2, help="the seconds of the short search")
    parser.add_argument("--seconds", type=float, default=30)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--also-disguised", nargs="+", default=[], metavar="SOURCE", help="these enlarge the pool")
    arguments = parser.parse_args()
    kept, solver = joblib.delayed(joblib.Memory(arguments.out, verbose=0).cache(searched)), solver_digest()
    selection = Selection(every=arguments.every)
    sets = [load_tasks(source, selection) for source in arguments.source]
    sets += [disguised(load_tasks(source, selection), 0) for source in arguments.also_disguised]
    tasks = [(task, each.answers[id]) for each in sets for id, task in each.tasks.items()]
    with joblib.Parallel(-1) as run:
        first = run(kept(solver, task, Settings(seconds=arguments.first), ()) for task, _ in tasks)
        pool = [(*each, found) for each, found in zip(tasks, first, strict=True) if not right(found, each[1]).all()]
        before = np.concatenate([right(found, answers) for _, answers, found in pool])
        print(f"{len(pool)} open tasks, with {(~before).sum()} outputs missed")
        for seed in range(1, arguments.seeds + 1):
            for arm, without in ARMS.items():
                settings = Settings(seconds=arguments.seconds, seed=seed, without=without)
                later = run(
                    kept(solver, task, settings, tuple(guess.program for each in found for guess in each))
                    for task, _, found in pool
                )
                after = np.concatenate([right(found, each[1]) for found, each in zip(later, pool, strict=True)])
                print(
                    f"seed {seed}, {arm}: {(after & ~before).sum()} gained, {(before & ~after).sum()} lost", flush=True
                )


if __name__ == "__main__":
    main()
