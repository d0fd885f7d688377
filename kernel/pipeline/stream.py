"""Searches of tasks in memory, each handed back as it ends. Nothing is written."""

import atexit
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing

from kernel.pipeline.attempt import Outcome
from kernel.pipeline.dispatch import dispatched
from kernel.pipeline.progress import compile_notice
from kernel.pipeline.searchers import Searchers
from kernel.solver.settings import Settings
from kernel.task import Task


def outcomes(tasks: Sequence[Task], settings: Settings, searchers: Searchers) -> Iterator[tuple[int, Outcome]]:
    """Each task's index and outcome. The searches go on while the caller is busy, and end when this is closed."""

    def search(index: int) -> tuple[int, Outcome]:
        return index, searchers.search(tasks[index], settings)

    with ExitStack() as stack:
        # If the caller leaves this unfinished, Python would close it too late: when threads can no longer be joined.
        stack.callback(atexit.unregister, atexit.register(stack.close))
        stack.enter_context(closing(searchers))
        if tasks:
            with compile_notice():
                searchers.warm_up()
        results = stack.enter_context(dispatched(search, range(len(tasks)), searchers.slots()))
        for _ in tasks:
            if isinstance(result := results.get(), Exception):
                raise result
            yield result
