"""One worker process, watched from outside.

A shared process pool fails every search in flight when one worker dies, and cannot stop a single search. A process
for each slot can be killed alone, so a fault costs the task that caused it and no other.
"""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from multiprocessing import Pipe
from typing import Any

import psutil

from kernel.pipeline.resources import GIB

MEMORY_LIMIT = 2 * GIB
STALL_SECONDS = 15.0
POLL_SECONDS = 0.1

_START = "import sys; sys.path[:] = sys.argv[2:]; from kernel.pipeline.child import serve; serve(int(sys.argv[1]))"
_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")
"""Kills its process group once its input closes, as that does when the parent ends in any way.

A worker cannot watch for this itself: no thread of it runs during a compiled loop, and macOS ignores SIGIO.
"""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerLost(Exception):
    """The worker has to be replaced."""


class WorkerCrashed(WorkerLost):
    """It died, which need not be the task's fault."""


class Worker:
    def __init__(self) -> None:
        self._connection, theirs = Pipe()
        # Their own process group also keeps Ctrl-C from both: the parent decides when they end.
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0)
        with theirs, ExitStack() as on_failure:
            on_failure.enter_context(self._guard)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | _ONE_THREAD,
                process_group=self._guard.pid,
            )
            on_failure.pop_all()
        self._usage = psutil.Process(self._process.pid)
        self.seconds = 0.0
        """The CPU time of the latest request, when it was last looked at."""

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def tell(self, message: object) -> None:
        with suppress(OSError):  # `receive` says how it died.
            self._connection.send(message)

    def receive(self) -> Any:
        """The next message, however long it takes."""
        try:
            return self._connection.recv()
        except (EOFError, OSError) as error:
            code = self._process.wait()
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise WorkerCrashed(f"the worker died ({cause})") from error

    def ask(self, request: object, cpu_limit: float) -> Any:
        """The reply to a request, unless the worker dies, hangs or outgrows its memory first."""
        self.seconds = stalled = 0.0
        with suppress(psutil.NoSuchProcess, OSError):  # `receive` says how it died.
            started = self._cpu_time()
            self.tell(request)
            while not self._connection.poll(POLL_SECONDS):
                seconds = self._cpu_time() - started
                stalled = stalled + POLL_SECONDS if seconds == self.seconds else 0.0
                self.seconds = seconds
                if seconds > cpu_limit or stalled > STALL_SECONDS:
                    raise WorkerLost(f"the search hung, and was stopped after {seconds:.0f} s of CPU time")
                if self._usage.memory_info().rss > MEMORY_LIMIT:
                    raise WorkerLost(f"the search passed its memory limit of {MEMORY_LIMIT / GIB:g} GiB")
        return self.receive()

    def _cpu_time(self) -> float:
        times = self._usage.cpu_times()
        return float(times.user + times.system)

    def kill(self) -> None:
        """Any thread may call this; the one that waits for a reply then sees a crash."""
        for process in (self._process, self._guard):
            with process:
                process.kill()
