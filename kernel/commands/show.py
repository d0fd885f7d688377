"""`arc-evolve show`: tasks in the terminal."""

from argparse import Namespace

from kernel.commands import common
from kernel.report.pictures import examples
from kernel.report.terminal import draw


def run(arguments: Namespace) -> int:
    tasks = common.chosen_tasks(arguments)
    for id, task in tasks.tasks.items():
        draw(f"Task {id}", (example.row() for example in examples(task, tasks.answers.get(id, ()))))
    return int(bool(tasks.problems)) if tasks.tasks else 2
