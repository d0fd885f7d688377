"""`arc-evolve merge`: runs and other solvers' submissions, combined."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from kernel.commands import common
from kernel.errors import UserError
from kernel.files.sources import load_tasks
from kernel.files.submission import SUBMISSIONS
from kernel.files.tasks import TaskSet
from kernel.pipeline.merge import Merged, merge_files


def run(arguments: Namespace) -> int:
    merged = merged_into(arguments.out, arguments.inputs, arguments.source, arguments.confidence)
    print(f"Wrote {' and '.join(SUBMISSIONS)} to {arguments.out}")
    print(f"A confident guess of a run stands first for {merged.led} of {len(merged.submission)} test inputs.")
    if merged.placeholders:
        print(f"Put last: {merged.placeholders} guesses that look like placeholders.")
    return int(bool(merged.problems))


def merged_into(out: Path, inputs: Sequence[str | Path], source: str | Path | None, confidence: float) -> Merged:
    """With no `source`, the last of several inputs is taken for one if it holds tasks. Each problem is named."""
    tasks = None if source is None else load_tasks(source)
    if tasks is None and len(inputs) > 1 and (tasks := _tasks_in(inputs[-1])):
        inputs = inputs[:-1]
    merged = merge_files(list(map(Path, inputs)), out, confidence, tasks)
    merged.problems.extend(problem for _, problem in (tasks.problems if tasks else ()))
    common.warn_of(merged.problems)
    return merged


def _tasks_in(source: str | Path) -> TaskSet | None:
    with suppress(UserError):
        return tasks if (tasks := load_tasks(source)).tasks else None
    return None
