"""What runs inside a worker process: load the solver, then answer one search after another."""

import resource
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from kernel.cache import first_compile
from kernel.errors import UserError
from kernel.files.plugins import Plugins, install
from kernel.pipeline.attempt import Known, Outcome, failure, padded
from kernel.pipeline.digest import build_digest
from kernel.solver.settings import Settings
from kernel.task import Task

IDLE_SECONDS = 600


@dataclass(frozen=True)
class Loaded:
    """A worker's first message."""

    seconds: float
    compiled: bool = False
    """It compiled the solver for the others, and ends here: the compiler's memory is not given back."""
    error: str | None = None
    blames_cache: bool = False


def serve(descriptor: int) -> None:
    with suppress(OSError):  # If memory runs out, Linux is to kill a worker and not the run.
        Path("/proc/self/oom_score_adj").write_text("1000")
    with Connection(descriptor) as parent, suppress(EOFError, ConnectionError):
        loaded = _load(parent.recv())
        parent.send(loaded)
        while loaded.error is None and not loaded.compiled and parent.poll(IDLE_SECONDS):
            parent.send((_search(*parent.recv()), _peak_memory()))


def _load(plugins: Plugins) -> Loaded:
    try:
        for plugin in plugins:
            install(plugin)
        from kernel.solver.search import compile_all

        with first_compile(build_digest()) as first:
            if first:
                compile_all()
                return Loaded(time.process_time(), compiled=True)
        compile_all()
        return Loaded(time.process_time())
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        in_cache = any(frame.filename.endswith("numba/core/caching.py") for frame in frames)
        return Loaded(time.process_time(), error=_describe(error), blames_cache=in_cache)


def _search(task: Task, settings: Settings, known: Known) -> Outcome:
    from kernel.solver.search import solve_task

    started = time.process_time()
    try:
        solution = solve_task(task, settings, known)
        found = solution.guesses or [()] * len(task.tests)
        guesses = tuple(padded(each, test, settings.guesses) for each, test in zip(found, task.tests, strict=True))
        seconds = time.process_time() - started
        spent = seconds, int(solution.evaluations)
        return Outcome(
            guesses,
            solution.stopped,
            *spent,
            known=len(known),
            uncalled=solution.uncalled,
            improvements=solution.improvements,
        )
    except Exception as error:
        return failure(task, _describe(error), time.process_time() - started)


def _describe(error: Exception) -> str:
    if isinstance(error, UserError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(str(error).split())[:500]
    return f"{type(error).__name__}: {message} ({Path(frame.filename).name}, line {frame.lineno})"


def _peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
