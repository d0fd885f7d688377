"""What is known of each answer for a test input, as the numbers from which its chance is worked out."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.terms import Term, walk
from kernel.grid import Grid
from kernel.prior import costs
from kernel.prior.productions import symbol_of
from kernel.solver import likeness
from kernel.solver.answers import Answer
from kernel.solver.evidence import output_bits, untaught_share
from kernel.task import Task

_COUNTED = {
    **{symbol: symbol for symbol in ("rule", "not", "paint", "for_each", "within", "repeat", "any colour", "stencil")},
    **dict.fromkeys(("when", "unless"), "object condition"),
    **dict.fromkeys(("exactly", "above", "equals", "exceeds"), "comparison"),
    **dict.fromkeys(("shift", "move", "seen"), "offset"),
    **dict.fromkeys(("coordinate", "modulo"), "position"),
    **dict.fromkeys(("3", "4", "5", "6", "7", "8", "9", "any number", "vector"), "number"),
    **dict.fromkeys(
        ("'up", "'down", "'left", "'right", "'up_left", "'up_right", "'down_left", "'down_right"), "direction"
    ),
}
_PARTS = (*dict.fromkeys(_COUNTED.values()), "conditions", "table rows", "parts")
PROGRAM_NAMES = (
    *("score", "log score", "support", "supporters", "length", "penalty", "discount", "inexact", "errors", "loss"),
    *("missed", "misses all", "agreement", "untaught", "unchanged", "exact support"),
    *_PARTS,
)
NAMES = (*PROGRAM_NAMES, *likeness.NAMES)
TASK_NAMES = ("pairs", "one pair", "evidence", "little evidence", "resized")
LENGTH_UNIT = 20
AGREEMENT_BITS = 12
"""In the vote on each cell, an answer's weight halves with every so many bits."""


def _parts(term: Term) -> list[float]:
    """Counts of the kinds of part that accidents are made of."""
    counts: Counter[str | None] = Counter()
    for part in set(walk(term)):
        counts[_COUNTED.get(symbol_of(part))] += 1
        counts["conditions"] += len(part.args) - 1 if part.op == "rule" else 0
        counts["table rows"] += len(part.data) if part.op == "table" else 0
        counts["parts"] += 1
    return [math.log1p(counts[name]) for name in _PARTS]


def _agreement(answers: Sequence[Answer]) -> list[float]:
    """How much of the other answers' weight sides with each answer, on the cells that are in dispute."""
    scores, shares = np.array([answer.score for answer in answers]), [0.0] * len(answers)
    weights = 2 ** ((scores.min() - scores) / AGREEMENT_BITS)
    for shape in {answer.grid.shape for answer in answers}:
        alike = [at for at, answer in enumerate(answers) if answer.grid.shape == shape]
        cells = np.array([answers[at].grid.ravel() for at in alike])
        cells = cells[:, (cells != cells[0]).any(axis=0)]
        same = (cells[:, None] == cells[None]).mean(axis=2) if cells.size else np.ones((1, 1))
        for at, share in zip(alike, same @ weights[alike] / weights.sum(), strict=True):
            shares[at] = share
    return shares


def _row(task: Task, source: Grid, answer: Answer, agreement: float) -> list[float]:
    best, exact = answer.best, sum(not one.errors for one in answer.candidates)
    return [
        *(answer.score / 20, 2 * math.log(max(answer.score, 0) + 10), (best.score - answer.score) / 4),
        *(
            math.log(len(answer.candidates)),
            costs.bits(best.term) / LENGTH_UNIT,
            math.sqrt(answer.penalty) / 2,
            best.discount > 0,
        ),
        *(best.errors > 0, math.log1p(best.errors), math.sqrt(min(best.loss, 1)) * 3),
        *(best.missed / len(task.train), best.missed == len(task.train), 3 * agreement),
        *(untaught_share(task, source, answer.grid) > 0, np.array_equal(source, answer.grid), math.log1p(exact)),
        *_parts(best.term),
    ]


def answer_merits(arena: Arena, task: Task, source: Grid, answers: Sequence[Answer]) -> likeness.Floats:
    """A row for each answer, and a column for each of `NAMES`."""
    rows = [_row(task, source, *each) for each in zip(answers, _agreement(answers), strict=True)]
    return np.hstack(
        [np.array(rows, float), likeness.unlikeness(arena, task.train, source, [one.grid for one in answers])]
    )


def task_merits(task: Task) -> likeness.Floats:
    """For each of `TASK_NAMES`."""
    bits, resized = output_bits(task), any(x.shape != y.shape for x, y in task.train)
    return np.array([math.log(len(task.train)), len(task.train) == 1, math.log1p(bits), max(1 - bits / 40, 0), resized])
