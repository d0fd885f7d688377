"""`arc-evolve score`: every metric of a submission."""

import reprlib
from argparse import Namespace
from pathlib import Path

from kernel.commands import common
from kernel.errors import warn
from kernel.files.entries import read_submission
from kernel.files.scoring import score_table
from kernel.files.submission import Submission
from kernel.files.tasks import Answers


def run(arguments: Namespace) -> int:
    tasks = common.answered_tasks(arguments)
    submission, faulty = read_for_scoring(arguments.submission, tasks.answers)
    common.warn_of_unscored(tasks)
    print(score_table(submission, tasks.answers))
    return int(faulty or bool(tasks.problems))


def read_for_scoring(path: Path, answers: Answers) -> tuple[Submission, bool]:
    """The submission, and whether any of it was unreadable. What will count as wrong for either reason is said."""
    submission, problems = read_submission(path, {id: len(grids) for id, grids in answers.items()})
    common.warn_of(problems)
    rows = [(id, index) for id, grids in answers.items() for index in range(len(grids))]
    if missing := sum(row not in submission for row in rows):
        others = sorted({id for id, _ in submission} - answers.keys())
        hint = f" It has other ids, such as {reprlib.repr(others[0])}." if others else ""
        warn(f"{path}: {missing} of {len(rows)} test outputs are missing from it, and count as wrong.{hint}")
    return submission, bool(problems)
