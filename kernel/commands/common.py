"""From the arguments that several commands share to tasks and settings."""

import functools
import reprlib
import signal
from argparse import Namespace
from collections.abc import Iterable

from kernel.errors import UserError, warn
from kernel.files.sources import Selection, load_tasks
from kernel.files.tasks import TaskSet
from kernel.solver.settings import Settings


def chosen_tasks(arguments: Namespace) -> TaskSet:
    """The selected tasks of SOURCE. Each bad one is named."""
    tasks = load_tasks(arguments.source, Selection(tuple(arguments.task), arguments.every, arguments.offset))
    warn_of(problem for _, problem in tasks.problems)
    return tasks


def answered_tasks(arguments: Namespace) -> TaskSet:
    """As `chosen_tasks`, for a command that needs test outputs."""
    tasks = chosen_tasks(arguments)
    if not tasks.answers:
        raise UserError(f"{arguments.source}: no test outputs are known, so there is nothing to score against")
    return tasks


def warn_of(problems: Iterable[str]) -> None:
    for problem in problems:
        warn(f"arc-evolve: {problem}")


def warn_of_unscored(tasks: TaskSet) -> None:
    if unscored := len(tasks.rows) - len(tasks.answers):
        warn(f"Left out of the score: {unscored} of {len(tasks.rows)} tasks, whose test outputs are not known.")


def checked_hints(hints: Iterable[object], method: str) -> tuple[str, ...]:
    """Their texts. One that cannot be read raises a ProgramError."""
    texts = tuple(dict.fromkeys(map(str, hints)))
    if texts and method != "full":
        raise ValueError(f"only the method full takes hints, not {method}")
    for text in texts:
        from kernel.dsl.parser import ProgramError, parse_hint  # It loads numba, which a run leaves to its workers.

        try:
            parse_hint(text)
        except ProgramError as error:
            error.args = (f"hint {reprlib.repr(text)}: {error}",)
            raise
    return texts


def search_settings(arguments: Namespace) -> Settings:
    """Plugins must be loaded first, as hints may use them."""
    try:
        hints = checked_hints(arguments.hint, arguments.method)
    except ValueError as error:
        raise UserError(str(error)) from None
    return Settings(
        method=arguments.method,
        seconds=arguments.seconds_per_task,
        evaluations=arguments.evaluations,
        seed=arguments.seed,
        without=tuple(sorted(set(arguments.without))),
        hints=hints,
    )


@functools.cache
def compile_here() -> None:
    """Before a search starts, so that it does not come out of its time."""
    from kernel.cache import first_compile
    from kernel.pipeline.digest import build_digest
    from kernel.solver.search import compile_all

    with first_compile(build_digest()) as first:
        if first:
            warn("Compiling the solver. Later runs load it in seconds.")
        compile_all()


def deadline(arguments: Namespace) -> float | None:
    return None if arguments.time_limit is None else float(arguments.started + arguments.time_limit)


def exit_status(ending: str, faults: bool) -> int:
    """After a signal, what a shell would report for it."""
    return 128 + signal.Signals[ending] if ending.startswith("SIG") else int(faults)
