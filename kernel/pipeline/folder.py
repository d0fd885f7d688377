"""A run's output folder: one run at a time, resumed from its journal, and never written over by another."""

import fcntl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kernel.errors import UserError, warn
from kernel.files.disk import explained
from kernel.files.output import set_aside, write_files
from kernel.files.submission import SUBMISSIONS, Submission, csv_text, json_text
from kernel.pipeline.attempt import Attempt, Key
from kernel.pipeline.journal import append_to_journal, grid_digest, mend_journal, read_journal
from kernel.pipeline.state import RunState

JOURNAL = "results.jsonl"
REPORT, PLOT = "report.html", "experiment.png"
SAVE_SECONDS = 1.0
SAVE_SHARE = 0.02
"""The most of the time that goes to saving, so that its cost does not grow with the square of the tasks."""

type Render = Callable[[], Mapping[str, str]]
"""The text of the files that sum up a run as it stands, by name."""


def submission_files(submission: Submission) -> dict[str, str]:
    return dict(zip(SUBMISSIONS, (csv_text(submission), json_text(submission)), strict=True))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Create the folder, and keep other runs and merges out of it."""
    with explained("write", path):
        path.mkdir(parents=True, exist_ok=True)
        lock = (path / ".lock").open("a")
    with lock:
        with explained("lock", path):
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UserError(f"{path}: another run is writing here; wait for it, or choose another --out") from None
        yield


@contextmanager
def open_folder(path: Path, run_state: RunState, render: Render, resume: bool = True) -> Iterator["RunFolder"]:
    """Lock the folder, bring the state up to its journal, and save the run's files now and at the end."""
    with locked(path):
        folder = RunFolder(path, run_state, render)
        folder.take_over(resume)
        folder.save()
        try:
            yield folder
        finally:
            folder.save()


class RunFolder:
    def __init__(self, path: Path, run_state: RunState, render: Render) -> None:
        self._path, self._journal, self._run_state, self._render = path, path / JOURNAL, run_state, render
        self._changed = True
        self._saved_at = 0.0
        self.save_seconds = 0.0
        """How long the latest save took."""

    def take_over(self, resume: bool) -> None:
        """Reuse the stored attempts that this run would repeat. If there are any others, set all files aside first."""
        reusable: dict[tuple[Key, int], Attempt] = {}
        listed: set[tuple[str, Key, int]] = set()
        is_ours = resume and self._journal.exists()
        for attempt in read_journal(self._journal) if is_ours else ():
            state = attempt and self._run_state.unit_of(attempt)
            is_ours = is_ours and bool(attempt and state and attempt.id in state.ids)
            if attempt and state and attempt.outcome.error is None:  # A failed search gets another try.
                reusable[attempt.key, attempt.round] = attempt
                listed.add((attempt.id, attempt.key, attempt.round))
        if not is_ours:
            # The journal last: it says whose the rest are.
            set_aside(self._path, [*SUBMISSIONS, REPORT, PLOT, *self._render(), JOURNAL])
            listed.clear()
        mend_journal(self._journal)
        for attempt in reusable.values():
            self._run_state.units[attempt.key].record(attempt)
            lines = self._under_each_id(attempt)
            append_to_journal(self._journal, [line for line in lines if (line.id, line.key, line.round) not in listed])
        if reused := sum(state.rounds > 0 for _, state in self._run_state.by_id()):
            warn(f"Reused {reused} of {len(self._run_state.by_id())} tasks from {self._journal}.")

    def _under_each_id(self, attempt: Attempt) -> list[Attempt]:
        state = self._run_state.units[attempt.key]
        inputs = tuple(map(grid_digest, state.unit.task.tests))
        return [replace(attempt, id=id, inputs=inputs) for id in state.ids]

    def record(self, attempt: Attempt) -> None:
        self._changed = True
        append_to_journal(self._journal, self._under_each_id(attempt))

    def tick(self) -> None:
        if time.monotonic() - self._saved_at > max(SAVE_SECONDS, self.save_seconds / SAVE_SHARE):
            self.save()

    def save(self) -> None:
        if self._changed:
            started = time.monotonic()
            write_files(self._path, self._render())
            self._changed, self._saved_at = False, time.monotonic()
            self.save_seconds = self._saved_at - started
