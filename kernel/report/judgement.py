"""Anyone's program, held against a task's training pairs as the search holds its own."""

import sys
from dataclasses import dataclass, field

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.program import Program, bounded_memory, limited_scope
from kernel.dsl.simplify import simplify
from kernel.dsl.undefined import why_undefined
from kernel.grid import Grid
from kernel.loss import distance
from kernel.prior import costs
from kernel.report.markup import notebook_html, rows_html, svg, tag
from kernel.report.pictures import Picture, Row, examples, judged
from kernel.solver.search import TaskSearch
from kernel.solver.settings import Settings
from kernel.task import Task

_NO_GRID = np.zeros((0, 0), np.uint8)


@dataclass(frozen=True, eq=False)
class Judgement:
    loss: float
    bits: int
    """On the test input where it does worst."""
    confidence: float
    """That of its least certain guess, if it had no rivals; 0 if it is undefined on a test input."""
    wrong: tuple[list[tuple[int, int]], ...]
    """For each training pair, the row and column of each wrong cell. Without a result of the right size, all are."""
    results: tuple[Grid | None, ...]
    """On the training inputs and then on the test inputs; None where it is undefined."""
    notes: tuple[str, ...]
    """A line on each of `results`."""
    task: Task = field(repr=False)

    def __repr__(self) -> str:
        return "\n".join([self._summary(), *self.notes])

    def _summary(self) -> str:
        return f"loss {self.loss:.3g}, {self.bits} bits, confidence {self.confidence:.2f}"

    def _repr_html_(self) -> str:
        rows = []
        for example, result, note in zip(examples(self.task), self.results, self.notes, strict=True):
            drawn = Picture("undefined") if result is None else judged("result", result, example.output)
            rows.append(Row(note, [*example.row().pictures, drawn]))
        return notebook_html(tag("b", self._summary()), rows_html(rows, svg))


def judgement(program: Program, task: Task) -> Judgement:
    arena, results, notes = Arena(), [], []
    for example in examples(task):  # Each under the bound on work, which the ranking does not have.
        with limited_scope(arena, example.input) as scope:
            results.append(result := scope.grid(scope.value(program.term), 0))
            note = why_undefined(program.term, scope) if result is None else _compared(result, example.output)
        notes.append(f"{example.title}: {note}")
    pairs = [(_NO_GRID if got is None else got, pair.output) for got, pair in zip(results, task.train, strict=False)]
    wrong = tuple(_wrong_cells(*pair) for pair in pairs)
    loss = float(np.mean([distance(*pair) if cells else 0.0 for pair, cells in zip(pairs, wrong, strict=True)]))

    term = simplify(program.term)  # So that its bits do not depend on how it is spelt.
    with bounded_memory():
        ranking = TaskSearch(task, Settings(evaluations=sys.maxsize), arena=arena).ranking
        ranking.offer(term)
    guesses = [guess for each in ranking.guesses() for guess in each]
    bits = max((guess.bits for guess in guesses), default=costs.bits(term) + costs.error_bits(sum(map(len, wrong))))
    confidence = min(guess.confidence for guess in guesses) if len(guesses) == len(task.tests) else 0.0
    return Judgement(loss, bits, confidence, wrong, tuple(results), tuple(notes), task)


def _wrong_cells(result: Grid, output: Grid) -> list[tuple[int, int]]:
    differs = result != output if result.shape == output.shape else np.ones(output.shape, bool)
    return [(row, column) for row, column in np.argwhere(differs).tolist()]


def _compared(result: Grid, output: Grid | None) -> str:
    caption = judged("", result, output).caption
    if output is None or result.shape == output.shape:
        return caption
    return f"{caption}; the output is {output.shape[0]}x{output.shape[1]}"
