"""A whole run: a set of tasks in, a submission out."""

import importlib
from dataclasses import dataclass, replace
from pathlib import Path

from kernel.errors import UserError, warn
from kernel.files.plugins import Plugins
from kernel.files.submission import Submission
from kernel.files.tasks import TaskSet
from kernel.pipeline.attempt import Unit, padded
from kernel.pipeline.folder import open_folder, submission_files
from kernel.pipeline.limits import watching
from kernel.pipeline.resources import worker_count
from kernel.pipeline.rounds import run_rounds
from kernel.pipeline.searchers import LocalSearchers, Searchers
from kernel.pipeline.state import RunState
from kernel.solver.settings import DEFAULT_SECONDS, Settings
from kernel.solver.solution import Guess


@dataclass(frozen=True)
class RunOptions:
    out: Path | None = None
    """With no folder, nothing is written."""
    deadline: float | None = None
    """When the process must have ended, on the clock of `time.monotonic`."""
    resume: bool = True
    plugins: Plugins = ()


class Run:
    def __init__(self, tasks: TaskSet, settings: Settings, options: RunOptions) -> None:
        if settings.seconds is None and settings.evaluations is None and options.deadline is None:
            settings = replace(settings, seconds=DEFAULT_SECONDS)
        self.tasks, self.options = tasks, options
        self.run_state = RunState((Unit(task, settings) for task in tasks.tasks.values()), options.plugins)
        self.ending = "not started"
        self.has_submission = False
        self._fallbacks: dict[tuple[str, int], tuple[Guess, ...]] = {}
        for id, count in tasks.rows.items():
            tests = dict(enumerate(tasks.tasks[id].tests if id in tasks.tasks else ()))
            self._fallbacks |= {(id, index): padded((), tests.get(index)) for index in range(count)}

    def search(self, searchers: Searchers) -> None:
        with watching(self.options.deadline) as limits:
            if self.options.out is None:
                self.ending = run_rounds(self.run_state, searchers, limits)
                return
            importlib.import_module("pandas")  # Now, so that it does not pass for the time that a save takes.
            with open_folder(self.options.out, self.run_state, self._files, self.options.resume) as folder:
                self.has_submission = True
                limits.reserve(4 * folder.save_seconds)  # For a save under way, the last one, and the score.
                self.ending = run_rounds(self.run_state, searchers, limits, folder)

    def guesses(self) -> dict[tuple[str, int], tuple[Guess, ...]]:
        """The best so far, for every row that the submission must have."""
        found = {
            (id, index): guesses
            for id, state in self.run_state.by_id()
            for index, guesses in enumerate(state.best.guesses if state.best else ())
        }
        return self._fallbacks | found

    def submission(self) -> Submission:
        return {row: tuple(guess.grid for guess in guesses) for row, guesses in self.guesses().items()}

    def _files(self) -> dict[str, str]:
        return submission_files(self.submission())

    def failures(self) -> dict[str, str]:
        """Why each task failed, by id."""
        return {id: state.error for id, state in self.run_state.by_id() if state.error is not None}

    def summary(self) -> str:
        states = [state for _, state in self.run_state.by_id()]
        confident = sum(each.best is not None and each.best.is_confident for each in states)
        unsearched = sum(each.best is None and each.error is None for each in states)
        unreadable = len(self.tasks.rows) - len(self.tasks.tasks)
        guesses = [guess for row in self.guesses().values() for guess in row]
        firsts = [row[0] for row in self.guesses().values()]
        return (
            f"Tasks: {len(self.tasks.rows)} in all, {confident} confident, {len(self.failures())} failed, "
            f"{unreadable} unreadable, {unsearched} not searched.\n"
            f"Fallback guesses: {sum(guess.fallback for guess in guesses)} of {len(guesses)}, "
            f"{sum(guess.fallback for guess in firsts)} of them in first place."
        )


def local_searchers(jobs: int | None, plugins: Plugins = ()) -> LocalSearchers:
    size = worker_count(jobs)
    if jobs is not None and size < jobs:
        warn(f"Memory allows {size} of the {jobs} workers asked for.")
    return LocalSearchers(size, plugins)


def find_searchers(jobs: int | None, scheduler: str | None, plugins: Plugins = ()) -> Searchers:
    if scheduler is None:
        return local_searchers(jobs, plugins)
    try:
        from kernel.pipeline.cluster import Cluster
    except ImportError as error:
        raise UserError(f"--scheduler needs Dask: pip install distributed ({error})") from error
    return Cluster(scheduler, plugins)
