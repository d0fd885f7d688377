"""Registering: loose pieces go, one after another, to where the canvas has their marks."""

from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.keys import borrowed_inks, key_facts, paint_with


@method()
def registering(goal: Goal) -> Work:
    if goal.aligned and borrowed_inks(goal):
        yield Step("registering", key_facts(goal))
        paint_with(goal, "REGISTERED")
