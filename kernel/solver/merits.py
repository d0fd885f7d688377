"""What is known of each answer for a test input, as the numbers from which its chance is worked out."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.terms import Term
from kernel.grid import Grid
from kernel.prior.productions import symbol_of
from kernel.solver.answers import Answer
from kernel.solver.evidence import accident_chance, is_unlisted, output_bits, untaught_share
from kernel.solver.likeness import Floats, unlikeness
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
    *("score", "log score", "support", "supporters", "length", "penalty", "inexact", "errors", "loss"),
    *("missed", "misses all", "untaught", "unchanged", "exact support", "accident"),
    *(*_PARTS, "agreement", "all supporters", "all exact"),
)
TASK_NAMES = ("pairs", "one pair", "evidence", "little evidence", "resized", "unlisted")
LITTLE_BITS = 30
"""Training outputs that hold fewer are little evidence."""
AGREEMENT_BITS = 12
"""In the vote on each cell, an answer's weight halves with every so many bits."""
READ_PROGRAMS, SYMBOL_BITS = 4, 8
"""The symbols of so many of an answer's programs count, by half as much with every so many bits."""


class Merits(NamedTuple):
    """Of the answers for one test input."""

    programs: Floats
    """A row for each answer, and a column for each of `PROGRAM_NAMES`."""
    symbols: list[dict[str, float]]
    """For each answer and symbol, the share of its programs that have it."""
    unlikeness: Floats
    task: Floats
    """For each of `TASK_NAMES`."""


def _subterms(term: Term) -> list[Term]:
    """In no useful order, but several times as fast as `walk`."""
    found = [term]
    for part in found:
        found += part.args
    return found


def _parts(term: Term) -> list[float]:
    """Counts of the kinds of part that accidents are made of."""
    parts = set(_subterms(term))
    counts = Counter([_COUNTED.get(symbol_of(part)) for part in parts])
    counts["conditions"] = sum([len(part.args) - 1 for part in parts if part.op == "rule"])
    counts["table rows"] = sum([len(part.data) for part in parts if part.op == "table"])
    counts["parts"] = len(parts)
    return [math.log1p(counts[name]) for name in _PARTS]


def _symbols(answer: Answer) -> dict[str, float]:
    read, shares = answer.candidates[:READ_PROGRAMS], dict[str, float]()
    weights = [2 ** ((answer.best.score - one.score) / SYMBOL_BITS) for one in read]
    for one, weight in zip(read, weights, strict=True):
        share = weight / sum(weights)
        for symbol in dict.fromkeys([part.op if part.args else symbol_of(part) for part in _subterms(one.term)]):
            shares[symbol] = shares.get(symbol, 0.0) + share
    return shares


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


def _row(task: Task, source: Grid, answer: Answer, evidence: float) -> list[float]:
    best, score, length = answer.best, answer.score, answer.best.length
    return [
        *(score / 20, 2 * math.log(max(score, 0) + 10), (best.score - score) / 4, math.log(len(answer.supporters))),
        *(length / 20, math.sqrt(answer.penalty) / 2),
        *(best.errors > 0, math.log1p(best.errors), math.sqrt(min(best.loss, 1)) * 3),
        *(best.missed / len(task.train), best.missed == len(task.train)),
        *(untaught_share(task, source, answer.grid) > 0, np.array_equal(source, answer.grid)),
        *(math.log1p(sum(not one.errors for one in answer.supporters)), accident_chance(length, evidence)),
        *_parts(best.term),
    ]


def merits_of(arena: Arena, task: Task, source: Grid, answers: Sequence[Answer]) -> Merits:
    if new := [answer for answer in answers if answer.unlikeness is None]:
        for answer, row in zip(new, unlikeness(arena, task.train, source, [one.grid for one in new]), strict=True):
            answer.unlikeness = row
    pairs, bits = len(task.train), output_bits(task)
    little, resized = max(1 - bits / LITTLE_BITS, 0), any(x.shape != y.shape for x, y in task.train)
    described = [one.description or (_row(task, source, one, bits), _symbols(one)) for one in answers]
    for answer, description in zip(answers, described, strict=True):
        answer.description = description
    # Against the most that any answer has, since a longer search finds more programs for every answer.
    counts = np.log([[len(one.candidates), 1 + sum(not each.errors for each in one.candidates)] for one in answers])
    return Merits(
        np.column_stack(
            [[row for row, _ in described], 3 * np.array(_agreement(answers)), counts - counts.max(axis=0)]
        ),
        [symbols for _, symbols in described],
        np.array([answer.unlikeness for answer in answers]),
        np.array([math.log(pairs), pairs == 1, math.log1p(bits), little, resized, is_unlisted(task, source)]),
    )
