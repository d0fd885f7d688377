"""What `import kernel` offers: the solver from Python, with results that draw themselves in a notebook."""

import functools
import math
import operator
import signal
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from kernel.cache import first_compile
from kernel.cli import MERGE_CONFIDENCE
from kernel.commands.common import warn_of
from kernel.errors import UserError, warn
from kernel.files.plugins import installed_plugins, load_plugins
from kernel.files.sources import load_tasks
from kernel.files.tasks import parse_answers, parse_task
from kernel.grid import Grid, as_grid
from kernel.pipeline.digest import build_digest
from kernel.pipeline.merge import merge_files
from kernel.pipeline.run import Run, RunOptions, local_searchers
from kernel.report.markup import guess_rows, notebook_html, rows_html, svg, tag
from kernel.report.pictures import Row, examples, picture
from kernel.solver.settings import METHODS, PARTS, Settings
from kernel.solver.solution import Solution
from kernel.task import Task


@dataclass(frozen=True, eq=False)
class LoadedTask(Task):
    answers: tuple[Grid, ...] = ()
    """The test outputs, if they are known. They are for drawing: the search gets the task without them."""

    def __repr__(self) -> str:
        return f"<task {self.id!r}: {len(self.train)} training pairs, {len(self.tests)} tests>"

    def _repr_html_(self) -> str:
        return notebook_html(tag("b", self.id), rows_html((each.row() for each in examples(self, self.answers)), svg))


@dataclass(frozen=True, eq=False)
class TaskSolution(Solution):
    task: LoadedTask = field(repr=False)

    def _repr_html_(self) -> str:
        parts = [tag("b", f"{self.task.id}: {self.seconds:.2f} s, stopped: {self.stopped}")]
        tests = list(examples(self.task, self.task.answers))[len(self.task.train) :]
        for test, guesses in zip(tests, self.guesses, strict=True):
            parts.append(rows_html([test.row(), *guess_rows(guesses, test.output)], svg))
            parts.append(tag("ol", *(tag("li", tag("code", guess.program)) for guess in guesses)))
        return notebook_html(*parts)


@dataclass(frozen=True)
class Explanation:
    steps: Sequence[Row]

    def __repr__(self) -> str:
        return "\n".join(step.title for step in self.steps)

    def _repr_html_(self) -> str:
        return notebook_html(rows_html(self.steps, svg))


def load(source: str | Path) -> dict[str, LoadedTask]:
    """The tasks of a file, a folder or a built-in set, by id. Each bad one is named and left out."""
    found = load_tasks(source)
    if not found.tasks:
        raise UserError(found.problems[0][1])
    warn_of(problem for _, problem in found.problems)
    return {id: LoadedTask(id, task.train, task.tests, found.answers.get(id, ())) for id, task in found.tasks.items()}


def load_plugin(path: str | Path) -> None:
    """Add the primitives in a file to the language, for every later call."""
    load_plugins([path])


def solve(
    task: Task | dict[str, Any],
    seconds: float | None = None,
    *,
    evaluations: int | None = None,
    method: str = Settings.method,
    seed: int = Settings.seed,
    without: Iterable[str] = (),
) -> TaskSolution:
    """Search one task in this process. `guesses[i]` holds up to three guesses for test input i, best first."""
    from kernel.solver.search import solve_task

    settings = _settings(seconds, evaluations, method, seed, without)
    if not isinstance(task, Task):
        parsed = parse_task(task)
        task = LoadedTask(parsed.id, parsed.train, parsed.tests, parse_answers(task, None, len(parsed.tests)))
    _compile()
    found = solve_task(Task(task.id, task.train, task.tests), settings)
    loaded = task if isinstance(task, LoadedTask) else LoadedTask(task.id, task.train, task.tests)
    return TaskSolution(**vars(found), task=loaded)


@functools.cache
def _compile() -> None:
    """Before a search starts, so that it does not come out of its time."""
    from kernel.solver.search import compile_all

    with first_compile(build_digest()) as first:
        if first:
            warn("Compiling the solver. Later runs load it in seconds.")
        compile_all()


def solve_set(
    source: str | Path | None = None,
    out: str | Path = "submission",
    *,
    seconds: float | None = None,
    time_limit: float | None = None,
    evaluations: int | None = None,
    method: str = Settings.method,
    seed: int = Settings.seed,
    without: Iterable[str] = (),
    jobs: int | None = None,
) -> Path:
    """`arc-evolve solve`, with the plugins loaded so far. Times are in seconds. Returns the run's folder."""
    _check_positive(Real, time_limit=time_limit)
    _check_positive(Integral, jobs=jobs)
    deadline = None if time_limit is None else time.monotonic() + time_limit
    settings, plugins = _settings(seconds, evaluations, method, seed, without), installed_plugins()
    tasks = load_tasks(source)
    warn_of(problem for _, problem in tasks.problems)
    run = Run(tasks, settings, RunOptions(Path(out), deadline, plugins=plugins))
    run.search(local_searchers(jobs, plugins))
    warn_of(f"task {id} failed: {error}" for id, error in run.failures().items())
    if run.ending.startswith("SIG"):
        signal.raise_signal(signal.Signals[run.ending])  # The files are saved; now it reaches the caller.
    return Path(out)


def merge(run: str | Path, other: str | Path, out: str | Path = "merged", confidence: float = MERGE_CONFIDENCE) -> Path:
    """`arc-evolve merge`. Returns the folder of the merged submission."""
    if not 0 <= confidence <= 1:
        raise ValueError(f"confidence must be from 0 to 1, not {confidence!r}")
    warn_of(merge_files(Path(run), Path(other), Path(out), confidence).problems)
    return Path(out)


def explain(program: object, grid: ArrayLike) -> Explanation:
    """The steps of a program, or of its text, on one grid."""
    from kernel.dsl.arena import Arena
    from kernel.dsl.program import parse
    from kernel.report.steps import trace

    cells = as_grid(grid)
    return Explanation([Row("input", [picture("", cells)]), *trace(parse(str(program)), cells, Arena()).steps])


def _settings(
    seconds: float | None, evaluations: int | None, method: str, seed: int, without: Iterable[str]
) -> Settings:
    _check_positive(Real, seconds=seconds)
    _check_positive(Integral, evaluations=evaluations)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    parts = tuple(sorted({without} if isinstance(without, str) else set(without)))
    if not set(parts) <= set(PARTS):
        raise ValueError(f"without takes parts from {', '.join(PARTS)}, not {parts!r}")
    return Settings(method, seconds and float(seconds), evaluations and int(evaluations), operator.index(seed), parts)


def _check_positive(kind: type, **values: Any) -> None:
    for name, value in values.items():
        if value is not None and not (isinstance(value, kind) and math.isfinite(value) and value > 0):  # type: ignore[arg-type,operator]
            raise ValueError(f"{name} must be a {'whole ' * (kind is Integral)}number above zero, not {value!r}")
