"""A run's guesses combined with another solver's."""

import math
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from kernel.files.disk import replace_file
from kernel.files.entries import read_submission
from kernel.files.output import set_aside
from kernel.files.submission import SUBMISSIONS, Submission
from kernel.files.tasks import is_usable_id
from kernel.grid import Grid
from kernel.pipeline.attempt import padded
from kernel.pipeline.folder import locked, submission_files
from kernel.pipeline.placeholders import Placeholders
from kernel.pipeline.stored import journal_of, read_run
from kernel.solver.solution import Guess


class Merged(NamedTuple):
    submission: Submission
    led: int
    """The rows in which a confident guess of ours stands first."""
    placeholders: int
    """The other solver's guesses that went last because they say nothing."""
    problems: list[str]
    """What is wrong with the other submission."""


def merge_files(run: Path, other: Path, out: Path, confidence: float) -> Merged:
    """Write both formats to `out`. Submissions that are there, which may be the inputs, are set aside first."""
    results = read_run(run)
    ours = {(id, index): guesses for id in results for index, guesses in enumerate(results[id].outcome.guesses)}
    written = journal_of(run).with_name(SUBMISSIONS[0])  # It also has the rows of tasks that were never searched.
    owed = read_submission(written)[0] if written.exists() else {}
    tests = _test_counts(owed) | _test_counts(ours)
    theirs, problems = _read_other(other, tests)
    placeholders = Placeholders(theirs, results)

    submission, led, demoted = {}, 0, 0
    # Only the run's searches know how many tests a task has. A row too many would void the submission.
    for id, count in (_test_counts([*owed, *theirs]) | _test_counts(ours)).items():
        for row in ((id, index) for index in range(count)):
            found = ours.get(row, ())
            confident = [guess for guess in found if not guess.fallback and guess.confidence >= confidence]
            offered = _as_guesses(theirs.get(row, ()))
            idle = [guess for guess in offered if placeholders.include(guess.grid, row)]
            meant = [guess for guess in offered if guess not in idle]
            guesses = [*confident, *meant, *found, *_as_guesses(owed.get(row, ())), *idle]
            submission[row] = tuple(guess.grid for guess in padded(guesses, None))
            led, demoted = led + bool(confident), demoted + len(idle)
    _write(submission, out)
    return Merged(submission, led, demoted, problems)


def _test_counts(rows: Iterable[tuple[str, int]]) -> dict[str, int]:
    return {id: index + 1 for id, index in sorted(rows)}


def _read_other(path: Path, tests: Mapping[str, int]) -> tuple[Submission, list[str]]:
    theirs, problems = read_submission(path, tests)
    ids = _test_counts(theirs).keys()
    problems += (
        f"{path}: left out {reprlib.repr(id)}, which cannot be a task's id" for id in ids if not is_usable_id(id)
    )
    if not ids & tests.keys():
        examples = f": it has ids such as {reprlib.repr(min(ids))}, the run {reprlib.repr(min(tests))}" if ids else ""
        problems.append(f"{path}: it shares no task id with the run{examples}")
    return {row: grids for row, grids in theirs.items() if is_usable_id(row[0])}, problems


def _as_guesses(grids: Iterable[Grid]) -> list[Guess]:
    return [Guess(grid, "", math.nan, 0, 0.0) for grid in grids if grid.size]


def _write(submission: Submission, out: Path) -> None:
    """Not by `write_files`: a merge cannot be made again from the journal, so no run may take it for its own."""
    files = submission_files(submission)
    with locked(out):
        set_aside(out, files)
        for name, text in files.items():
            replace_file(out / name, text)
