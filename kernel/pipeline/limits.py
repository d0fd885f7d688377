"""What ends a run early: its deadline, Ctrl-C or SIGTERM."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

CLOSING_SECONDS = 1.0


@dataclass
class Limits:
    deadline: float | None
    """When searching must end, on the clock of `time.monotonic`."""
    signal_name: str | None = None

    def reserve(self, seconds: float) -> None:
        """Keep this much time back for what follows the searches."""
        if self.deadline is not None:
            self.deadline -= seconds

    def reached(self) -> str | None:
        is_late = self.deadline is not None and time.monotonic() >= self.deadline
        return self.signal_name or ("time limit" if is_late else None)


@contextmanager
def watching(end: float | None) -> Iterator[Limits]:
    """Limits for a process that must have exited by `end`. In the block a signal is only noted, and cuts no write."""
    limits = Limits(end)
    if end is not None:
        limits.reserve(CLOSING_SECONDS + 0.002 * max(0.0, end - time.monotonic()))

    def note(number: int, _: object) -> None:
        limits.signal_name = signal.Signals(number).name

    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                restore.callback(signal.signal, number, signal.signal(number, note))
        yield limits
