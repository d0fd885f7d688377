"""A progress bar on a terminal, and plain lines in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from kernel.errors import warn

LINE_SECONDS = 30.0
NOTICE_SECONDS = 8.0


@contextmanager
def compile_notice() -> Iterator[None]:
    """Say why starting the workers takes long, if it does."""
    notice = threading.Timer(NOTICE_SECONDS, warn, ["Compiling the solver. Later runs load it in seconds."])
    notice.start()
    try:
        yield
    finally:
        notice.cancel()


class Progress:
    """The progress of one round."""

    def __init__(self, number: int, total: int) -> None:
        self._title, self._total = f"Round {number}", total
        self._bar = tqdm(desc=self._title, total=total, unit="task") if sys.stderr.isatty() else None
        self._done = self._confident = self._reported = 0
        self._started = self._last_line = time.monotonic()

    def advance(self, confident: bool) -> None:
        self._done += 1
        self._confident += confident
        if self._bar is not None:
            self._bar.set_postfix_str(f"{self._confident} confident", refresh=False)
            self._bar.update()
        elif time.monotonic() - self._last_line > LINE_SECONDS:
            self._write_line()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.leave = self._done > 0
            self._bar.close()
        elif self._done > self._reported:
            self._write_line()

    def _write_line(self) -> None:
        self._last_line, self._reported = time.monotonic(), self._done
        elapsed = tqdm.format_interval(self._last_line - self._started)
        warn(f"{self._title}: {self._done}/{self._total} tasks, {self._confident} confident, {elapsed}")
