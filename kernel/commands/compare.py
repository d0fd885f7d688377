"""`arc-evolve compare`: what one submission gains and loses against another."""

from argparse import Namespace

from kernel.commands import common
from kernel.commands.score import read_for_scoring
from kernel.files.scoring import right_outputs


def run(arguments: Namespace) -> int:
    tasks = common.answered_tasks(arguments)
    read = [read_for_scoring(path, tasks.answers) for path in (arguments.a, arguments.b)]
    a, b = (right_outputs(submission, tasks.answers, arguments.guesses) for submission, _ in read)
    common.warn_of_unscored(tasks)
    print(f"Test outputs right by guess {arguments.guesses}, of {sum(map(len, tasks.answers.values()))}:")
    for name, rows in {"A": a, "B": b, "both": a & b, "either": a | b}.items():
        print(f"{name:<8}{len(rows):>6}")
    for name, rows in {"B gains": b - a, "B loses": a - b}.items():
        ids = "".join(f"  {id}_{index}" for id, index in sorted(rows)) if arguments.ids else ""
        print(f"{name:<8}{len(rows):>6}{ids}")
    return int(bool(tasks.problems) or any(faulty for _, faulty in read))
