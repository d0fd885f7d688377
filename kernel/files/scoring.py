"""The three metrics in use for ARC."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kernel.files.submission import GUESSES, Submission
from kernel.files.tasks import Answers


@dataclass(frozen=True)
class Score:
    outputs_right: int
    outputs: int
    task_credit: float
    """The sum over tasks of each task's share of right outputs."""
    tasks_right: int
    """Tasks with every output right. Their share is the paper's ACC."""
    tasks: int


def right_outputs(submission: Submission, answers: Answers, guesses: int) -> set[tuple[str, int]]:
    """The test outputs that are among their first `guesses` guesses. A missing row is wrong."""
    return {
        (id, index)
        for id, grids in answers.items()
        for index, answer in enumerate(grids)
        if any(np.array_equal(guess, answer) for guess in submission.get((id, index), ())[:guesses])
    }


def score(submission: Submission, answers: Answers, guesses: int) -> Score:
    right = Counter(id for id, _ in right_outputs(submission, answers, guesses))
    shares = [right[id] / len(grids) for id, grids in answers.items()]
    return Score(right.total(), sum(map(len, answers.values())), sum(shares), shares.count(1), len(answers))


def score_rows(submission: Submission, answers: Answers) -> dict[str, list[str]]:
    """Every metric at one, two and three guesses."""
    scores = [score(submission, answers, guesses) for guesses in range(1, GUESSES + 1)]
    return {
        "": ["1 guess", "2 guesses", "3 guesses"],
        "Test outputs right": [_share(each.outputs_right, each.outputs) for each in scores],
        "Mean share of a task": [f"{each.task_credit / each.tasks:.2%}" for each in scores],
        "Tasks wholly right (ACC)": [_share(each.tasks_right, each.tasks) for each in scores],
    }


def score_table(submission: Submission, answers: Answers) -> str:
    rows = score_rows(submission, answers)
    return "\n".join(f"{name:<24}" + "".join(f"{cell:>18}" for cell in cells) for name, cells in rows.items())


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} {part / whole:.2%}"
