"""A search that mirrors its input, unless the task's id asks for a fault. It notes each call in $STAND_IN_LOG."""

import ctypes
import json
import os
import signal
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np

from kernel.cache import cache_root
from kernel.solver.solution import Guess, Improvement, Solution

LOG = Path(os.environ["STAND_IN_LOG"])


def note(**event):
    with LOG.open("a") as log:
        log.write(json.dumps({"pid": os.getpid(), **event}) + "\n")


def double(number):
    return 2 * number


def spin(state):
    while state[0] >= 0:
        state[0] = (state[0] * 31 + 7) % 1009


def compile_all():
    mode = os.environ.get("STAND_IN_COMPILE")
    note(event="load")
    if mode == "endless":
        time.sleep(3600)
    if mode == "broken":
        raise RuntimeError("no compiler")
    if mode == "numba":
        import numba

        numba.config.CACHE_DIR = str(cache_root() / "numba")
        kernel = numba.njit(cache=True)(double)
        assert kernel(2) == 4
        if kernel.stats.cache_misses:
            note(event="compile")


def misbehave(fault):
    if fault == "raise":
        raise ValueError("a bug")
    if fault == "crash":
        ctypes.string_at(0)
    if fault == "once" and not LOG.with_suffix(".killed").exists():
        LOG.with_suffix(".killed").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if fault == "hang":
        import numba

        compiled = numba.njit("void(int64[::1])")(spin)
        note(event="spin")
        compiled(np.ones(1, dtype=np.int64))
    if fault == "memory":
        hoard = [b"x" * 2**26 for _ in range(40)]  # 2.5 GiB, so that the machine survives a broken guard.
        time.sleep(3600 + len(hoard))
    while fault == "wait" and not LOG.with_suffix(".released").exists():
        time.sleep(0.02)
        sum(range(100_000))


def solve_task(task, settings, known=()):
    note(event="search", id=task.id, known=known, **asdict(settings))
    kind = task.id.split("-")[0]
    misbehave(kind)
    stopped, bits, turn, confidence = "solved", 10, np.fliplr, 0.9
    if kind in ("hard", "fading"):
        started, stopped = time.process_time(), "seconds"
        while kind == "hard" and time.process_time() - started < settings.seconds:
            pass
        if settings.seed and "fliplr" not in known:
            bits, turn = 20, np.flipud
    if kind == "doubtful":  # The shorter program is wrong, which only a search that goes on finds out.
        if settings.confidence > 0.6:
            bits = 20
        else:
            turn, confidence = np.flipud, 0.6
    if kind == "plugin":
        from kernel.dsl.registry import PRIMITIVES

        turn = PRIMITIVES["my_flip"].function
    if kind == "recipe":
        from kernel.bank.cookbook import cookbook

        turn = np.fliplr if cookbook().homes else np.flipud
    if kind == "lucky" and (settings.method == "random" or settings.seed % 2 or settings.evolution.population < 10):
        turn = np.flipud
    finder = f"seed {settings.seed}"
    guesses = [(Guess(turn(test), turn.__name__, 0.0, bits, confidence, False, finder, 0.0),) for test in task.tests]
    if kind == "invalid":
        bad = [np.full((2, 2), 10), np.zeros((0, 3)), np.zeros((65, 1)), np.zeros(3)]
        guesses = [(*(Guess(grid, "bad", 0.0, 1, 1.0) for grid in bad), good, good) for (good,) in guesses]
    return Solution(tuple(guesses), stopped, 0.0, 1, improvements=(Improvement(0.0, bits, finder),))
