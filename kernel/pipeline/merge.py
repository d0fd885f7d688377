"""A run's guesses combined with another solver's."""

import math
import reprlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from kernel.files.disk import replace_file
from kernel.files.submission import Submission, read_submission
from kernel.files.tasks import is_usable_id
from kernel.grid import Grid
from kernel.pipeline.attempt import padded
from kernel.pipeline.folder import SUBMISSIONS, set_aside, submission_files
from kernel.pipeline.stored import journal_of, read_run
from kernel.solver.solution import Guess


class Merged(NamedTuple):
    submission: Submission
    led: int
    """The rows in which a confident guess of ours stands first."""
    problems: list[str]
    """What could not be read of the other submission."""


def merge_files(run: Path, other: Path, out: Path, confidence: float) -> Merged:
    """Write both formats to `out`. Submissions that are there, which may be the inputs, are set aside first."""
    ours = {
        (id, index): guesses
        for id, result in read_run(run).items()
        for index, guesses in enumerate(result.outcome.guesses)
    }
    written = journal_of(run).with_name(SUBMISSIONS[0])  # It also has the rows of tasks that were never searched.
    owed = read_submission(written)[0] if written.exists() else {}
    theirs, problems = read_submission(other)
    last = dict(sorted({*ours, *owed, *theirs}))
    for id in [id for id in last if not is_usable_id(id)]:
        problems.append(f"{other}: left out {reprlib.repr(id)}, which cannot be a task's id")
        del last[id]
    submission, led = {}, 0
    for row in ((id, index) for id in last for index in range(last[id] + 1)):
        found = ours.get(row, ())
        confident = [guess for guess in found if not guess.fallback and guess.confidence >= confidence]
        guesses = [*confident, *_as_guesses(theirs.get(row, ())), *found, *_as_guesses(owed.get(row, ()))]
        submission[row] = tuple(guess.grid for guess in padded(guesses, None))
        led += bool(confident)
    files = submission_files(submission)
    set_aside(out, files)
    for name, text in files.items():
        replace_file(out / name, text)
    return Merged(submission, led, problems)


def _as_guesses(grids: Iterable[Grid]) -> list[Guess]:
    return [Guess(grid, "", math.nan, 0, 0.0) for grid in grids]
