"""Whole images from the recipes: as they are, and brought to the outputs' sizes."""

from kernel.bank.bank import Bank
from kernel.bank.cookbook import cookbook
from kernel.bank.entries import Candidates, Entries, entry
from kernel.dsl.piece import Ints
from kernel.dsl.registry import PRIMITIVES
from kernel.fit.sizes import sizes
from kernel.fit.whole_images import recurring_outputs
from kernel.goals.goal import Goal
from kernel.goals.methods import Step, Work, method

SIZES, SIZE_MODELS = 2, 12
"""How many sizes are kept, and of how many images the size is tried."""


@method()
def images(goal: Goal) -> Work:
    yield Step("images", {"plugins": not goal.route and has_plugins()})
    try_images(goal, Candidates.of(goal.bank.pool("WHOLE_IMAGE")))
    if not goal.aligned and "canvases" not in goal.search.without:
        try_images(
            goal, Candidates.of(Entries.joined([sized_bank(goal).pool("SIZED_IMAGE"), recurring_outputs(goal.problem)]))
        )
    yield Step("further images")
    if not goal.aligned:
        try_images(goal, Candidates.of(goal.bank.pool("FURTHER_IMAGE")))
    if "canvases" not in goal.search.without:
        try_images(goal, Candidates.of(sized_bank(goal).pool("FURTHER_SIZED_IMAGE")))


def has_plugins() -> bool:
    return bool(cookbook().homes) or any(primitive.custom for primitive in PRIMITIVES.values())


def try_images(goal: Goal, candidates: Candidates) -> Ints:
    """Offer those nearest the outputs. Returns the indexes of the best to paint on."""
    nearest, promising = goal.images.judge(goal.problem, candidates)
    for one in nearest:
        goal.offer(one.fit)
    return promising


def sized_bank(goal: Goal) -> Bank:
    """The goal's bank, with the pool SIZE."""
    if "SIZE" not in goal.bank.pools:
        models = [entry(goal.problem.scope, one.term) for one in goal.images.shortest()[:SIZE_MODELS]]
        goal.bank.pools["SIZE"] = sizes(goal.problem, goal.bank["AMOUNT"], models)[:SIZES]
    return goal.bank
