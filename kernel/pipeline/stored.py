"""A run as its journal holds it, for the commands that read one."""

from functools import reduce
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from kernel.errors import UserError, warn
from kernel.files.submission import SUBMISSIONS
from kernel.files.tasks import TaskSet
from kernel.pipeline.attempt import Attempt, Outcome
from kernel.pipeline.folder import JOURNAL
from kernel.pipeline.journal import read_journal
from kernel.solver.solution import Improvement


class Result(NamedTuple):
    """The search that a task's guesses came from."""

    fingerprint: str
    outcome: Outcome
    seconds: float
    """The task's CPU time up to the end of that search."""
    inputs: tuple[str, ...] = ()
    """The digests of its test inputs, if the journal has them."""
    spent: float = 0.0
    """The CPU time of all of the task's searches."""
    improvements: tuple[Improvement, ...] = ()
    """Over all of them."""


def journal_of(run: Path) -> Path:
    """`run` is a run's folder, its journal or one of its submissions."""
    journal = run / JOURNAL if run.is_dir() else run.with_name(JOURNAL) if run.name in SUBMISSIONS else run
    if not journal.exists():
        raise UserError(f"{journal}: no such file; name the folder that solve wrote")
    return journal


def read_run(run: Path) -> dict[str, Result]:
    """Each task's result, by id."""
    journal = journal_of(run)
    lines = list(read_journal(journal))
    attempts: dict[str, list[Attempt]] = {}
    for attempt in filter(None, lines):
        attempts.setdefault(attempt.id, []).append(attempt)
    if not attempts:
        raise UserError(f"{journal}: no search is recorded in it; name the folder that solve wrote")
    if len({attempt.key[1] for attempt in filter(None, lines)}) > 1:
        raise UserError(f"{journal}: it holds searches with several settings; name the folder that solve wrote")
    if damaged := lines.count(None):
        warn(f"{journal}: left out {damaged} damaged lines.")
    return {id: _result(attempts[id]) for id in sorted(attempts)}


def _result(attempts: list[Attempt]) -> Result:
    times = list(accumulate(attempt.outcome.seconds for attempt in attempts))
    timed = zip(attempts, times, strict=True)
    curve = next((each.outcome.improvements for each in reversed(attempts) if each.outcome.improvements), ())
    results = [Result(each.key[0], each.outcome, time, each.inputs, times[-1], curve) for each, time in timed]
    return reduce(lambda kept, later: later if later.outcome.replaces(kept.outcome) else kept, results)


def results_for(run: Path, tasks: TaskSet) -> dict[str, Result]:
    """The results of those of `tasks` that the run searched."""
    results = {
        id: result
        for id, result in read_run(run).items()
        if id in tasks.tasks and tasks.tasks[id].fingerprint == result.fingerprint
    }
    if not results:
        raise UserError(f"{run}: the run holds none of these tasks; name the source that it was given")
    if len(results) < len(tasks.rows):
        warn(f"The run holds {len(results)} of the {len(tasks.rows)} tasks; the others are left out.")
    return results
