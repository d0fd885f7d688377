"""The bound on the work of a program that a user runs."""

import itertools
import time

import numpy as np
import pytest
from grids import grid, run

import kernel
from harness import mirror_task
from kernel.dsl import limit

TURNING = "repeat(input, repeat(turn(grid, transpose), repeat(turn(grid, flip_x), turn(grid, flip_y))))"
WITHOUT_PRIMITIVES = "repeat([[1]], " * 40 + "[[2]]" + ")" * 40
CHEQUERS = np.indices((16, 16)).sum(axis=0) % 2 + 1
CELLS = "cells = objects(input, sides); "


def nested(loops, body):
    """`loops` loops over the 256 cells of CHEQUERS, whose members are x0, x1 and so on."""
    for depth in range(loops):
        body = f"place(input, for_each(x{depth}, cells, {body}))"
    return CELLS + body


@pytest.mark.parametrize("program", [TURNING, WITHOUT_PRIMITIVES], ids=["turning", "without primitives"])
def test_nested_repeats_are_refused_wherever_a_program_runs(here, monkeypatch, program):
    monkeypatch.setattr(limit, "MAX_SECONDS", 0.05)
    for call in (kernel.parse(program), lambda cells: kernel.explain(program, cells)):
        with pytest.raises(kernel.UserError, match="s of CPU time on one grid"):
            call(grid("12. .3. 4.5"))
    [line] = here.run("apply", program, here.write("a.json", mirror_task("a")), status=2).splitlines()
    assert "nest fewer loops" in line


def test_two_loops_over_the_longest_lists_run_and_three_are_refused():
    assert np.array_equal(kernel.parse(nested(2, "x0"))(CHEQUERS), CHEQUERS)
    with pytest.raises(kernel.UserError, match="100,000 members"):
        kernel.parse(nested(3, "x0"))(CHEQUERS)


def test_a_slow_call_in_nested_loops_is_refused_before_it_is_made(monkeypatch):
    # Each look at this clock takes 10 ms: little for the whole program, but a sample of 64 in 65,536 implies 10 s.
    ticks = itertools.count()
    monkeypatch.setattr(time, "thread_time", lambda: next(ticks) / 100)
    with pytest.raises(kernel.UserError, match="s of CPU time"):
        kernel.parse(nested(2, "overlay(x0, x1)"))(CHEQUERS)
    assert next(ticks) / 100 < limit.MAX_SECONDS


def test_a_repeat_that_never_settles_runs_all_its_rounds():
    assert run("repeat(input, turn(grid, flip_x))", "12 34") == "12 34"
