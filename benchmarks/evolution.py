"""Evolution against its controls, on the tasks that a short search misses. Only totals are printed.

Every arm is a later round: it starts from the programs that the short search guessed.
"""

import argparse
from pathlib import Path

from searches import changes, search_all, with_answers

from kernel.files.disguise import disguised
from kernel.files.sources import Selection, load_tasks
from kernel.solver.settings import Settings

ARMS = {"evolution": (), "agenda alone": ("evolution",), "no breeding": ("breeding",)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="where searches are kept, so that a run can go on")
    parser.add_argument("--every", type=int, default=1, help="only every Nth task")
    parser.add_argument("--first", type=float, default=2.0, help="the seconds of the short search")
    parser.add_argument("--seconds", type=float, default=30.0)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--also-disguised", nargs="+", default=[], metavar="SOURCE", help="these enlarge the pool")
    arguments = parser.parse_args()
    selection = Selection(every=arguments.every)
    sets = [load_tasks(source, selection) for source in arguments.source]
    sets += [disguised(load_tasks(source, selection), 0) for source in arguments.also_disguised]
    tasks = [task for each in sets for task in with_answers(each)]
    first = search_all(arguments.out, tasks, Settings(seconds=arguments.first))
    pool, before = zip(*(each for each in zip(tasks, first, strict=True) if not each[1].right.all()), strict=True)
    print(f"{len(pool)} open tasks")
    for seed in range(1, arguments.seeds + 1):
        for arm, without in ARMS.items():
            # Nothing but evolution draws from the seed, so one search without it serves for all.
            settings = Settings(seconds=arguments.seconds, seed=seed * ("evolution" not in without), without=without)
            print(f"seed {seed}, {arm}: {changes(before, search_all(arguments.out, pool, settings, before))}")


if __name__ == "__main__":
    main()
