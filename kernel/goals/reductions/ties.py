"""Ties: one cell rule that holds under every turn, or for every colour. What it paints becomes a feature."""

from collections.abc import Iterator

from kernel.dsl.arena import take
from kernel.dsl.terms import FIGURE, GRID, Term, call, colour, for_each, name, number
from kernel.fit.bitsets import Reading, count
from kernel.fit.cell_layout import CellLayout
from kernel.fit.cell_rules import CellRules
from kernel.fit.covering import Cover, Proposal, covers
from kernel.fit.features import pooled
from kernel.fit.learner import Effort, Rule
from kernel.fit.problem import Definitions, Examples, Problem, grids_of
from kernel.goals.fitters.cells import LEVELS, learn_and_paint, progress
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.prior import costs

POOLS = (*LEVELS[0], "LEAP_IMAGE", "SIGHT_MASK")
EFFORT = Effort(deep=8, shallow=24, beam=3, rules=3)
MAX_RULES, MAX_PAIRS = 3, 60


@method()
def tied_turns(goal: Goal) -> Work:
    if goal.aligned:
        yield Step("tied turns", progress(goal))
        _learn(goal, "way", call("turns", number(4)), call("facing", GRID, name("way")))


@method()
def tied_colours(goal: Goal) -> Work:
    if goal.aligned:
        yield Step("tied colours", progress(goal))
        spare = min(set(range(1, 11)) - set(goal.problem.palette(goal.problem.outputs))) % 10
        _learn(goal, "ink", call("palette", FIGURE), call("casting", GRID, name("ink"), colour(spare)))


def _learn(goal: Goal, variable: str, members: Term, view: Term) -> None:
    outer = goal.problem
    with outer.scope.arena.temporary():
        images = _tied_rules(outer, Definitions(goal.definitions.background), variable, members, view, goal.max_bits)
    learn_and_paint(goal, [Learned(term, costs.bits(term), Reading.IMAGE) for term in images], 1)


def _tied_rules(
    outer: Problem, definitions: Definitions, variable: str, members: Term, view: Term, max_bits: int
) -> list[Term]:
    """Images that paint by one rule in the `view` of each of the `members`."""
    scope = outer.scope.each(variable, outer.scope.run(members))
    assert scope.loop is not None
    owners, keys = scope.loop.owners, [scope.value(key) for key in view.args[1:]]
    pairs, images = int((owners < outer.pairs).sum()), list[Term]()
    if not 0 < pairs <= MAX_PAIRS:
        return []

    def viewed(image: int) -> int:
        return scope.apply(view.op, take(outer.words, image, owners), *keys)

    inputs, outputs = grids_of(scope, viewed(outer.canvas), scope.size), grids_of(scope, viewed(outer.outputs), pairs)
    problem = Problem.of(scope.arena, Examples(inputs, outputs, outer.origins[owners]), definitions, outer.charge)
    layout, effort = CellLayout(problem), EFFORT._replace(copies=max(pairs // outer.pairs, 1))
    rules = CellRules(problem, layout, pooled(problem.bank(), POOLS))

    def propose(state: Cover[Rule]) -> Iterator[Proposal[Rule]]:
        """A rule also settles the cells that it paints from the other views."""
        for place, one in enumerate(rules.proposals(state, effort) if len(state.rules) < MAX_RULES else ()):
            body = definitions.close(call("paint", call("clear", GRID), rules.rule(one.rule)))
            images.append(call("place", GRID, for_each(variable, members, call("within", view, body))))
            if not place:
                (right,), _ = layout.compare(layout.rows([viewed(outer.scope.value(images[-1]))], False))
                yield one._replace(gain=count(right & state.wanted), slips=0, settled=right)

    covers([Cover(0, (), 0, layout.wrong, layout.everything, count(layout.wrong))], propose, 1, max_bits)
    return images
