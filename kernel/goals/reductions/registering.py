"""Registering: loose pieces go, one after another, to where the canvas has their marks."""

from kernel.bank.entries import Candidates
from kernel.fit.bitsets import Reading
from kernel.fit.features import useful
from kernel.goals.fitters.cells import learn_and_paint
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.keys import LEAST_SHARE, borrowed_inks, key_facts, with_window

KEPT = 4


@method()
def registering(goal: Goal) -> Work:
    if not goal.aligned or not borrowed_inks(goal):
        return
    yield Step("registering", key_facts(goal))
    pooled = with_window(goal, goal.bank).pool("REGISTERED")
    goal.problem.charge(len(pooled) * goal.layout.train // 20)
    found = useful(goal.layout, Candidates.of(pooled), goal.layout.wrong, KEPT) if pooled else None
    if found and found.merit >= LEAST_SHARE:
        images = [Learned(one.term, one.bits, reading) for one, reading in found.features if reading == Reading.IMAGE]
        learn_and_paint(goal, images, effort=1)
