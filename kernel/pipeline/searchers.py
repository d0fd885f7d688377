"""The worker processes of one machine: starting them, lending them out and replacing them."""

import threading
from typing import Protocol

from kernel.cache import empty_cache
from kernel.errors import UserError
from kernel.files.plugins import Plugins
from kernel.pipeline.attempt import Known, Outcome, failure
from kernel.pipeline.child import Loaded
from kernel.pipeline.worker import Worker, WorkerCrashed, WorkerLost
from kernel.solver.settings import DEFAULT_SECONDS, Settings
from kernel.task import Task

GRACE_SECONDS = 5.0
SECONDS_PER_EVALUATION = 0.002
"""Far more than any takes: with a budget of evaluations alone, this is how a hang is told from a search."""


class Closed(Exception):
    """The run ended while this call was under way."""


class Searchers(Protocol):
    """Somewhere to run searches. Many threads call it at once, one for each slot."""

    def slots(self) -> int:
        """How many searches can run at once."""

    def warm_up(self) -> None:
        """Get one slot ready to search."""

    def search(self, task: Task, settings: Settings, known: Known = ()) -> Outcome:
        """A fault in the search is an outcome. A fault that no search could survive is a UserError."""

    def close(self) -> None:
        """Stop every search now."""


def cpu_limit(settings: Settings) -> float:
    """The CPU time after which a search counts as hung."""
    if settings.seconds is None and settings.evaluations is not None:
        return 2 * GRACE_SECONDS + SECONDS_PER_EVALUATION * settings.evaluations
    return GRACE_SECONDS + 1.25 * (settings.seconds or DEFAULT_SECONDS)


class LocalSearchers:
    def __init__(self, size: int, plugins: Plugins = ()) -> None:
        self._size, self._plugins = size, plugins
        self._lock = threading.Lock()
        self._repair_lock = threading.Lock()
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []
        self._closed = self._repaired = False
        self.loading_seconds = 0.0
        """CPU time that the workers spent starting, compiling and loading."""
        self.peak_memory = 0

    def slots(self) -> int:
        return self._size

    def warm_up(self) -> None:
        self._idle.append(self._start())

    def search(self, task: Task, settings: Settings, known: Known = (), retries: int = 1) -> Outcome:
        worker = self._borrow()
        try:
            outcome: Outcome
            outcome, memory = worker.ask((task, settings, known), cpu_limit(settings))
        except WorkerLost as lost:
            self._dismiss(worker)
            if retries and isinstance(lost, WorkerCrashed):
                return self.search(task, settings, known, retries - 1)
            return failure(task, str(lost), worker.seconds)
        if outcome.error is not None:
            self._dismiss(worker)  # A search that broke off may have left anything behind.
            return outcome
        with self._lock:
            self.peak_memory = max(self.peak_memory, memory)
            self._idle.append(worker)
        return outcome

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.kill()

    def _borrow(self) -> Worker:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).is_alive:
                    return worker
        return self._start()

    def _dismiss(self, worker: Worker) -> None:
        worker.kill()
        with self._lock:
            self._workers.discard(worker)
            if self._closed:
                raise Closed

    def _start(self) -> Worker:
        """A worker with the solver loaded. A failure that the cache may have caused gets one more try without it."""
        may_retry = True
        while True:
            worker, loaded = self._load()
            if loaded.error is None and not loaded.compiled:
                return worker
            self._dismiss(worker)
            if loaded.error is not None:
                if not (loaded.blames_cache and may_retry):
                    raise UserError(f"the solver could not be loaded: {loaded.error}")
                may_retry = False
                self._repair_cache()

    def _load(self) -> tuple[Worker, Loaded]:
        with self._lock:
            if self._closed:
                raise Closed
            try:
                worker = Worker()
            except OSError as error:
                raise UserError(f"cannot start a worker: {error.strerror}; try fewer --jobs") from error
            self._workers.add(worker)
        worker.tell(self._plugins)
        try:
            loaded = worker.receive()
        except WorkerCrashed as crash:
            loaded = Loaded(0.0, error=str(crash), blames_cache=True)
        with self._lock:
            self.loading_seconds += loaded.seconds
        return worker, loaded

    def _repair_cache(self) -> None:
        with self._repair_lock:  # Every worker meets the same damage; only the first empties the cache.
            if not self._repaired:
                self._repaired = True
                empty_cache()
