"""Flips: turned copies of the pairs as extra evidence."""

from dataclasses import replace

import numpy as np

from kernel.fit.problem import Examples
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

DISCOUNT = 4
"""A program that also fits the turned pairs has more evidence behind it."""
_TURNS = {"transposed": (np.transpose, np.flipud), "mirrored": (np.fliplr,)}


@method()
def flips(goal: Goal) -> Work:
    if {"flips", "parts", "lines"} & set(goal.route):
        return
    inputs, outputs, origins = goal.examples
    pairs = len(outputs)
    for name, turns in _TURNS.items():
        yield Step(f"{name} flips")
        more_inputs, more_outputs = (
            [turn(grid) for turn in turns for grid in side[:pairs]] for side in (inputs, outputs)
        )
        examples = Examples(
            [*inputs[:pairs], *more_inputs, *inputs[pairs:]],
            [*outputs, *more_outputs],
            np.concatenate([np.tile(origins[:pairs], len(turns) + 1), origins[pairs:]]),
        )
        subgoal = goal.redefined("flips", goal.definitions, **{name: 1})
        yield replace(subgoal, examples=examples, discount=goal.discount + DISCOUNT)
