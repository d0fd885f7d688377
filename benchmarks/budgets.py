"""What longer searches gain and lose, each against a search of the budget before. Only totals are printed."""

import argparse
import random
from pathlib import Path

from searches import changes, search_all, with_answers

from kernel.files.sources import Selection, load_tasks
from kernel.solver.settings import Settings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--out", type=Path, required=True, help="where searches are kept, so that a run can go on")
    parser.add_argument("--every", type=int, default=1, help="only every Nth task")
    parser.add_argument("--seconds", type=float, nargs="+", default=[8.0, 60.0, 300.0])
    parser.add_argument("--sample", type=int, default=20, help="the third budget on has only so many open tasks")
    arguments = parser.parse_args()
    tasks = with_answers(load_tasks(arguments.source, Selection(every=arguments.every)))
    before = search_all(arguments.out, tasks, Settings(seconds=arguments.seconds[0]))
    print(f"{arguments.seconds[0]:g} s: {changes(before, before)}")
    for turn, seconds in enumerate(arguments.seconds[1:]):
        if turn:
            left = [each for each in zip(tasks, before, strict=True) if not each[1].right.all()]
            tasks, before = zip(*random.Random(0).sample(left, min(arguments.sample, len(left))), strict=True)
        after = search_all(arguments.out, tasks, Settings(seconds=seconds))
        print(f"{seconds:g} s on {len(tasks)} tasks: {changes(before, after)}")
        before = after


if __name__ == "__main__":
    main()
