"""What `import kernel` offers: the solver from Python, with results that draw themselves in a notebook."""

import math
import operator
import signal
import time
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from kernel.cli import MERGE_CONFIDENCE
from kernel.commands.common import checked_hints, compile_here, warn_of
from kernel.commands.merge import merged_into
from kernel.errors import UserError
from kernel.files.plugins import installed_plugins, load_plugins, warn_of_uncalled
from kernel.files.sources import load_tasks
from kernel.grid import Grid, as_grid
from kernel.pipeline.attempt import Outcome
from kernel.pipeline.run import Run, RunOptions, local_searchers
from kernel.pipeline.stream import outcomes
from kernel.pipeline.weighing import RANKED_GUESSES, Question, chances_of
from kernel.report.pictures import Picture, Row, picture
from kernel.report.results import Explanation, LoadedTask, TaskSolution
from kernel.solver.settings import METHODS, PARTS, Settings
from kernel.task import Task

if TYPE_CHECKING:
    from kernel.report.judgement import Judgement

type AnyTask = Task | dict[str, Any]
"""A loaded task, or one in its JSON form."""


def load(source: str | Path) -> dict[str, LoadedTask]:
    """The tasks of a file, a folder or a built-in set, by id. Each bad one is named and left out."""
    found = load_tasks(source)
    if not found.tasks:
        raise UserError(found.problems[0][1])
    warn_of(problem for _, problem in found.problems)
    return {id: LoadedTask(id, task.train, task.tests, found.answers.get(id, ())) for id, task in found.tasks.items()}


def load_plugin(path: str | Path) -> None:
    """Add the primitives and recipes in a file to the search, for every later call."""
    load_plugins([path])


def solve(
    task: AnyTask,
    seconds: float | None = None,
    *,
    evaluations: int | None = None,
    method: str = Settings.method,
    seed: int = Settings.seed,
    without: Iterable[str] = (),
    hints: Iterable[object] = (),
    guesses: int = Settings.guesses,
) -> TaskSolution:
    """Search one task in this process. The result's `guesses[i]` holds those for test input i, best first.

    A hint is a program or its text: a near miss, a first step, or one with `?` for any argument.
    """
    from kernel.solver.search import solve_task

    settings = _settings(seconds, evaluations, method, seed, without, hints, guesses)
    loaded = LoadedTask.of(task)
    compile_here()
    solution = solve_task(loaded.without_answers(), settings)
    warn_of_uncalled(solution.uncalled)
    return TaskSolution(**vars(solution), task=loaded)


def solve_many(
    tasks: Mapping[str, AnyTask] | Iterable[AnyTask],
    seconds: float | None = None,
    *,
    evaluations: int | None = None,
    method: str = Settings.method,
    seed: int = Settings.seed,
    without: Iterable[str] = (),
    hints: Iterable[object] = (),
    guesses: int = Settings.guesses,
    jobs: int | None = None,
) -> Iterator[TaskSolution]:
    """As `solve` for each task, on worker processes. Solutions come as they finish; `task.id` tells them apart.

    A task's id is its key in a mapping, or else its own, or else its position. Closing the iterator ends the workers.
    """
    _check_positive(Integral, jobs=jobs)
    settings, loaded = _settings(seconds, evaluations, method, seed, without, hints, guesses), _loaded(tasks)
    searchers = local_searchers(jobs, installed_plugins())
    found = outcomes([task.without_answers() for task in loaded], settings, searchers)
    return (_solution(loaded[index], outcome) for index, outcome in found)


def _loaded(tasks: Mapping[str, AnyTask] | Iterable[AnyTask]) -> list[LoadedTask]:
    if isinstance(tasks, str | Path | Task) or (isinstance(tasks, Mapping) and isinstance(tasks.get("train"), list)):
        raise ValueError("tasks must be a list of tasks, or a dict of them by id, such as load(source) gives")
    loaded = []
    for key, task in tasks.items() if isinstance(tasks, Mapping) else enumerate(tasks):
        try:
            keeps_id = isinstance(task, Task) and not isinstance(tasks, Mapping)
            loaded.append(LoadedTask.of(task, None if keeps_id else str(key)))
        except ValueError as error:
            raise ValueError(f"task {key}: {error}") from None
    return loaded


def _solution(task: LoadedTask, outcome: Outcome) -> TaskSolution:
    if outcome.error is not None:
        warn_of([f"task {task.id} failed: {outcome.error}"])
    guesses = tuple(tuple(guess for guess in each if not guess.fallback) for each in outcome.guesses)
    spent = outcome.seconds, outcome.evaluations
    return TaskSolution(
        guesses,
        outcome.stopped,
        *spent,
        task,
        outcome.error,
        uncalled=outcome.uncalled,
        improvements=outcome.improvements,
    )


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
    hints: Iterable[object] = (),
    jobs: int | None = None,
) -> Path:
    """`arc-evolve solve`, with the plugins loaded so far. Times are in seconds. Returns the run's folder."""
    _check_positive(Real, time_limit=time_limit)
    _check_positive(Integral, jobs=jobs)
    deadline = None if time_limit is None else time.monotonic() + time_limit
    settings, plugins = _settings(seconds, evaluations, method, seed, without, hints), installed_plugins()
    tasks = load_tasks(source)
    warn_of(problem for _, problem in tasks.problems)
    run = Run(tasks, settings, RunOptions(Path(out), deadline, plugins=plugins))
    run.search(local_searchers(jobs, plugins))
    warn_of(f"task {id} failed: {error}" for id, error in run.failures().items())
    warn_of_uncalled(run.run_state.uncalled())
    if run.ending.startswith("SIG"):
        signal.raise_signal(signal.Signals[run.ending])  # The files are saved; now it reaches the caller.
    return Path(out)


def merge(
    *inputs: Any,
    out: str | Path | None = None,
    confidence: float = MERGE_CONFIDENCE,
    source: str | Path | None = None,
) -> Path:
    """`arc-evolve merge`, of paths or lists of them. Returns the folder of the merged submission.

    Unless `out` is named, a third argument is `out` and a fourth `confidence`.
    """
    if out is None:
        if len(inputs) > 4:
            raise ValueError("name out= to merge more than two inputs, or list them")
        out, confidence = inputs[2] if inputs[2:] else "merged", inputs[3] if inputs[3:] else confidence
        inputs = inputs[:2]
    if not (isinstance(confidence, Real) and 0 <= confidence <= 1):
        raise ValueError(f"confidence must be from 0 to 1, not {confidence!r}")
    paths = [path for each in inputs for path in ([each] if isinstance(each, str | Path) else each)]
    merged_into(Path(out), paths, source, confidence)
    return Path(out)


def rank(
    task: AnyTask,
    candidates: Iterable[Iterable[ArrayLike]],
    seconds: float | None = None,
    *,
    evaluations: int | None = None,
    seed: int = Settings.seed,
) -> list[list[float]]:
    """For each test input, the chance that each of its `candidates` is right, in their order.

    It comes from a search, and from how like the training pairs a grid is. One that is no valid grid gets 0.
    """
    loaded, lists = LoadedTask.of(task).without_answers(), [list(map(_grid_or_none, each)) for each in candidates]
    if len(lists) != len(loaded.tests):
        raise ValueError(f"candidates must have a list of grids for each of the {len(loaded.tests)} test inputs")
    solution, ranked = solve(loaded, seconds, evaluations=evaluations, seed=seed, guesses=RANKED_GUESSES), []
    for index, (grids, found) in enumerate(zip(lists, solution.guesses, strict=True)):
        valid = iter(chances_of(Question(loaded, index, found, [[grid] for grid in grids if grid is not None])))
        ranked.append([0.0 if grid is None else next(valid) for grid in grids])
    return ranked


def _grid_or_none(cells: ArrayLike) -> Grid | None:
    try:
        return as_grid(cells)
    except ValueError:
        return None


def explain(program: object, grid: ArrayLike) -> Explanation:
    """The steps of a program, or of its text, on one grid."""
    from kernel.dsl.arena import Arena
    from kernel.dsl.program import parse
    from kernel.report.steps import trace

    cells = as_grid(grid)
    steps, result, fault = trace(parse(str(program)), cells, Arena())
    undefined = [Row("result", [Picture("undefined")], f"Undefined: {fault}.")] * (result is None)
    return Explanation([Row("input", [picture("", cells)]), *steps, *undefined])


def judge(program: object, task: AnyTask) -> "Judgement":
    """How a program, or its text, does on a task's training pairs. The test outputs play no part."""
    from kernel.dsl.program import parse
    from kernel.report.judgement import judgement

    return judgement(parse(str(program)), LoadedTask.of(task).without_answers())


def _settings(
    seconds: float | None,
    evaluations: int | None,
    method: str,
    seed: int,
    without: Iterable[str],
    hints: Iterable[object],
    guesses: int = Settings.guesses,
) -> Settings:
    _check_positive(Real, seconds=seconds)
    _check_positive(Integral, evaluations=evaluations, guesses=0 if guesses is None else guesses)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    parts = tuple(sorted({without} if isinstance(without, str) else set(without)))
    if not set(parts) <= set(PARTS):
        raise ValueError(f"without takes parts from {', '.join(PARTS)}, not {parts!r}")
    texts = checked_hints(hints if isinstance(hints, Iterable) and not isinstance(hints, str) else [hints], method)
    budget = seconds and float(seconds), evaluations and int(evaluations)
    return Settings(method, *budget, operator.index(seed), parts, hints=texts, guesses=int(guesses))


def _check_positive(kind: type, **values: Any) -> None:
    for name, value in values.items():
        if value is not None and not (isinstance(value, kind) and math.isfinite(value) and value > 0):  # type: ignore[arg-type,operator]
            raise ValueError(f"{name} must be a {'whole ' * (kind is Integral)}number above zero, not {value!r}")
