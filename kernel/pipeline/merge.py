"""Any number of runs and submissions, combined."""

import math
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from kernel.errors import UserError
from kernel.files.disk import replace_file
from kernel.files.entries import read_submission
from kernel.files.output import set_aside
from kernel.files.submission import SUBMISSIONS, Submission
from kernel.files.tasks import TaskSet, is_usable_id
from kernel.grid import Grid
from kernel.pipeline.attempt import padded
from kernel.pipeline.folder import JOURNAL, locked, submission_files
from kernel.pipeline.journal import grid_digest
from kernel.pipeline.placeholders import Placeholders, Row
from kernel.pipeline.stored import Result, journal_of, read_run
from kernel.pipeline.weighing import Question, ordered
from kernel.solver.solution import Guess

type Results = Mapping[str, Result]


class Merged(NamedTuple):
    submission: Submission
    led: int
    """The rows in which a confident guess of a run stands first."""
    placeholders: int
    """The submissions' guesses that went last because they say nothing."""
    problems: list[str]
    """What is wrong with the submissions."""


def merge_files(inputs: Sequence[Path], out: Path, confidence: float, tasks: TaskSet | None = None) -> Merged:
    """Write both formats to `out`. Submissions that are there, which may be the inputs, are set aside first."""
    if not inputs:
        raise UserError("there is no run or submission to merge")
    read = {path: _read_if_run(path, is_first=path == inputs[0]) for path in inputs}
    runs = {path: run for path, run in read.items() if run}
    owed: Submission = {}  # A run's submission also has the rows of tasks that were never searched.
    for written in (journal_of(path).with_name(SUBMISSIONS[0]) for path in reversed(runs)):
        owed |= read_submission(written)[0] if written.exists() else {}
    # Only the searches and the tasks tell how many tests a task has. A row too many would void the submission.
    sure = {id: len(result.outcome.guesses) for run in runs.values() for id, result in run.items()}
    sure |= {id: len(task.tests) for id, task in tasks.tasks.items()} if tasks else {}
    problems: list[str] = []
    others = [_read_other(path, _test_counts(owed) | sure, problems) for path in read if path not in runs]
    counts = _test_counts([*owed, *(row for each in others for row in each)]) | sure
    found = {(id, index): _found(runs.values(), id, index) for id, count in counts.items() for index in range(count)}

    idle, meant = _sorted_out(others, found, _input_digests(runs.values(), tasks))
    best = {row: _by_rule(guesses, meant[row], confidence) for row, guesses in found.items()}
    if tasks:
        asked = {
            row: Question(tasks.tasks[row[0]], row[1], found[row], meant[row]) for row in found if row[0] in tasks.tasks
        }
        best |= zip(asked, ordered(list(asked.values())), strict=True)
    submission, led = {}, 0
    for row, guesses in found.items():
        last = [*(guess.grid for guess in guesses), *owed.get(row, ()), *idle[row]]
        offered = (Guess(grid, "", math.nan, 0, 0.0) for grid in (*best[row], *last))
        submission[row] = tuple(guess.grid for guess in padded(offered, None))
        led += grid_digest(submission[row][0]) in map(grid_digest, _confident(guesses, confidence))
    _write(submission, out)
    return Merged(submission, led, sum(map(len, idle.values())), problems)


def _read_if_run(path: Path, is_first: bool) -> Results | None:
    """A submission beside a journal stands for the run if it comes first, and no merge has replaced it."""
    if path.name == JOURNAL or (path / JOURNAL).exists():
        return read_run(path)
    if not (is_first and path.name in SUBMISSIONS and path.with_name(JOURNAL).exists()):
        return None
    run = read_run(path)
    for (id, index), grids in read_submission(path)[0].items():
        pairs = zip(grids, _found([run], id, index), strict=False)
        if any(grid_digest(grid) != grid_digest(guess.grid) for grid, guess in pairs):
            return None
    return run


def _found(runs: Iterable[Results], id: str, index: int) -> list[Guess]:
    """One run's guesses in its own order, or those of several by their confidence; then the fallbacks."""
    lists = [each for run in runs if id in run for each in run[id].outcome.guesses[index : index + 1]]
    guesses = [guess for each in lists for guess in each]
    return sorted(guesses, key=lambda guess: (guess.fallback, -guess.confidence * (len(lists) > 1)))


def _confident(guesses: Iterable[Guess], confidence: float) -> list[Grid]:
    return [guess.grid for guess in guesses if not guess.fallback and guess.confidence >= confidence]


def _by_rule(found: Sequence[Guess], offered: Sequence[Sequence[Grid]], confidence: float) -> list[Grid]:
    """The runs' confident guesses; then the submissions' by how many agree, their place, and the order of the files."""
    votes = Counter(digest for grids in offered for digest in set(map(grid_digest, grids)))
    placed = [(place, grid) for grids in offered for place, grid in enumerate(grids)]
    placed.sort(key=lambda pair: (-votes[grid_digest(pair[1])], pair[0]))
    return [*_confident(found, confidence), *(grid for _, grid in placed)]


def _input_digests(runs: Iterable[Results], tasks: TaskSet | None) -> dict[Row, str]:
    digests = {(id, index): digest for run in runs for id in run for index, digest in enumerate(run[id].inputs)}
    for id, task in tasks.tasks.items() if tasks else ():
        digests |= {(id, index): grid_digest(test) for index, test in enumerate(task.tests)}
    return digests


def _sorted_out(
    others: Sequence[Submission], found: Mapping[Row, Sequence[Guess]], inputs: Mapping[Row, str]
) -> tuple[dict[Row, list[Grid]], dict[Row, list[list[Grid]]]]:
    """For each row the placeholders, and each submission's other guesses."""
    idle: dict[Row, list[Grid]] = {row: [] for row in found}
    meant: dict[Row, list[list[Grid]]] = {row: [] for row in found}
    for theirs in others:
        placeholders = Placeholders(theirs, found, inputs)
        for row in found:
            meant[row].append([])
            for grid in (grid for grid in theirs.get(row, ()) if grid.size):
                (idle[row] if placeholders.include(grid, row) else meant[row][-1]).append(grid)
    return idle, meant


def _test_counts(rows: Iterable[Row]) -> dict[str, int]:
    return {id: index + 1 for id, index in sorted(rows)}


def _read_other(path: Path, tests: Mapping[str, int], problems: list[str]) -> Submission:
    theirs, faults = read_submission(path, tests)
    ids = _test_counts(theirs).keys()
    problems += faults
    problems += (
        f"{path}: left out {reprlib.repr(id)}, which cannot be a task's id" for id in ids if not is_usable_id(id)
    )
    if tests and not ids & tests.keys():
        examples = f": it has ids such as {reprlib.repr(min(ids))}, the run {reprlib.repr(min(tests))}" if ids else ""
        problems.append(f"{path}: it shares no task id with the run{examples}")
    return {row: grids for row, grids in theirs.items() if is_usable_id(row[0])}


def _write(submission: Submission, out: Path) -> None:
    """Not by `write_files`: a merge cannot be made again from the journal, so no run may take it for its own."""
    files = submission_files(submission)
    with locked(out):
        set_aside(out, files)
        for name, text in files.items():
            replace_file(out / name, text)
