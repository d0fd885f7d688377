"""Searches on a Dask cluster. Each of its workers has local searchers, so faults are contained there as here."""

import threading
import uuid
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm import get_address_host_port

from kernel.errors import UserError
from kernel.files.plugins import Plugins
from kernel.pipeline.attempt import Known, Outcome, failure
from kernel.pipeline.digest import solver_digest
from kernel.pipeline.searchers import Closed, LocalSearchers
from kernel.solver.settings import Settings
from kernel.task import Task

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 300
CLOSE_SECONDS = 0.5


class _SearchersPlugin(WorkerPlugin):
    """Gives local searchers to every worker, also to those that join later, for as long as the run lasts."""

    def __init__(self, plugins: Plugins) -> None:
        self.wanted, self.plugins = solver_digest(), plugins

    def setup(self, worker: Any) -> None:
        self.installed = solver_digest()
        self.searchers = LocalSearchers(worker.state.nthreads, self.plugins)

    def teardown(self, worker: Any) -> None:
        self.searchers.close()


def _call_searchers(plugin_name: str, method: str, *arguments: object) -> Any:
    worker = get_worker()
    plugin: Any = worker.plugins[plugin_name]
    if plugin.installed != plugin.wanted:
        raise UserError(f"the cluster's worker {worker.address} has another version of arc-evolve: install this one")
    return getattr(plugin.searchers, method)(*arguments)


class Cluster:
    def __init__(self, address: str, plugins: Plugins = ()) -> None:
        try:
            get_address_host_port(address)
        except ValueError as error:
            raise UserError(f"--scheduler {address}: not an address like tcp://HOST:8786: {error}") from error
        self._address, self._plugins = address, plugins
        self._name = f"arc-evolve-{uuid.uuid4().hex}"

    @cached_property
    def _client(self) -> Any:
        """Connects on first use, which is in a thread that the time limit does not wait for."""
        try:
            client = Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"no Dask scheduler answers at {self._address}: {error}") from error
        try:
            client.register_plugin(_SearchersPlugin(self._plugins), name=self._name)
        except ImportError as error:
            raise UserError(f"install arc-evolve on every machine of the cluster: {error}") from error
        return client

    def slots(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
            return max(1, sum(self._client.nthreads().values()))
        except OSError as error:
            raise UserError(f"the cluster at {self._address} has no workers: {error}") from error

    def warm_up(self) -> None:
        with suppress(KilledWorker, Closed):
            self._call("warm_up")

    def search(self, task: Task, settings: Settings, known: Known = ()) -> Outcome:
        try:
            outcome: Outcome = self._call("search", task, settings, known)
        except KilledWorker:  # Dask has tried it on other workers already.
            return failure(task, "the cluster's workers died while they held this task")
        except Closed:  # That worker is shutting down.
            return self.search(task, settings, known)
        return outcome

    def _call(self, method: str, *arguments: object) -> Any:
        try:
            return self._client.submit(_call_searchers, self._name, method, *arguments, pure=False).result()
        except (CancelledError, OSError) as error:
            raise UserError(
                f"lost the Dask scheduler at {self._address}; the same command goes on from here"
            ) from error

    def close(self) -> None:
        if "_client" in vars(self):
            leaving = threading.Thread(target=self._leave, daemon=True)
            leaving.start()
            leaving.join(CLOSE_SECONDS)  # A scheduler that is gone must not hold up the end of the run.

    def _leave(self) -> None:
        with suppress(Exception), self._client:
            self._client.unregister_worker_plugin(self._name)
