"""The bound on the work of a program that a user runs. A search has its budget instead."""

import time

import numpy as np

from kernel.dsl.arena import Value, gather, scatter, take
from kernel.dsl.piece import Ints
from kernel.dsl.registry import Primitive
from kernel.dsl.store import MAX_PIECES, SPAN_COUNT
from kernel.errors import UserError

MAX_SECONDS = 5.0
"""CPU time on one grid. A count of steps would not do: the slowest primitives take thousands of times the quickest."""
MAX_MEMBERS = 100_000
"""Of nested loops, multiplied together. Two loops over the longest lists fit."""
SAMPLE = 64


class WorkLimit:
    """Raises a UserError when one run of a program passes a bound. Compiling does not count."""

    def __init__(self) -> None:
        for kernel in (take, scatter, gather):
            kernel.load()  # type: ignore[union-attr]
        self._loaded: set[str] = set()
        self._end = time.thread_time() + MAX_SECONDS

    def check_time(self, ahead: float = 0.0) -> None:
        if time.thread_time() + ahead > self._end:
            raise UserError(f"the program needs over {MAX_SECONDS:g} s of CPU time on one grid: nest fewer loops")

    def check_members(self, members: int) -> None:
        if members > MAX_MEMBERS:
            raise UserError(f"the program's nested loops have over {MAX_MEMBERS:,} members in all: nest fewer loops")

    def check_call(self, primitive: Primitive, words: Ints, arguments: tuple[Value, ...]) -> None:
        """A compiled call cannot be stopped, so one that covers nested loops is first timed on a few members."""
        self.check_time()
        if primitive.name not in self._loaded:
            self._loaded.add(primitive.name)
            started = time.thread_time()
            _ = primitive.kernel
            self._end += time.thread_time() - started
        members = max(words[argument + SPAN_COUNT] for argument in arguments)
        if members > MAX_PIECES:
            chosen = np.random.default_rng(0).integers(members, size=SAMPLE)
            sample = [take(words, argument, chosen) for argument in arguments]
            started = time.thread_time()
            primitive(words, *sample)
            self.check_time((time.thread_time() - started) * members / SAMPLE)
