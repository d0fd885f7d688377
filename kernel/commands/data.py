"""`arc-evolve data`: a set of tasks, laid out as on Kaggle."""

from argparse import Namespace

from kernel.commands import common
from kernel.files.competitions import LAYOUTS
from kernel.files.layouts import write_competition


def run(arguments: Namespace) -> int:
    tasks = common.chosen_tasks(arguments)
    if not tasks.tasks:
        return 2
    folder = arguments.out / LAYOUTS[arguments.layout]
    public_part = "training" if arguments.source.endswith("train") else "evaluation"
    write_competition(tasks, folder, arguments.layout, None if arguments.hidden or not tasks.answers else public_part)
    print(f"Wrote {len(tasks.tasks)} tasks of {arguments.source} to {folder}")
    return int(bool(tasks.problems))
