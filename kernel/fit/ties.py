"""Tied rules: one cell rule that holds under every turn, or for every colour."""

from kernel.bank.bank import Entry
from kernel.dsl.arena import take
from kernel.dsl.terms import GRID, INPUT, Term, call, colour, for_each, name, number
from kernel.dsl.types import IMAGE
from kernel.fit.cell_recipes import TIED
from kernel.fit.cells import Easel, Painter
from kernel.fit.learner import Effort
from kernel.fit.problem import FIGURE

EFFORT = Effort(deep=8, shallow=24, beam=3, rules=3)
MAX_RULES = 3


def by_turn(_easel: Easel) -> tuple[str, Term, Term]:
    """A loop's variable, what it ranges over, and the view of the canvas that it gives."""
    return "way", call("turns", number(4)), call("facing", GRID, name("way"))


def by_colour(easel: Easel) -> tuple[str, Term, Term]:
    spare = min(set(range(1, 11)) - set(easel.problem.palette(easel.problem.outputs))) % 10
    return "ink", call("palette", FIGURE), call("casting", GRID, name("ink"), colour(spare))


def tied_rules(easel: Easel, variable: str, members: Term, view: Term) -> list[Term]:
    """Images that paint by one rule in all the views. Each further rule aims at what the earlier ones leave."""
    problem = easel.problem
    with easel.scope.arena.temporary():
        scope = easel.scope.each(variable, easel.scope.run(members))
        assert scope.loop is not None
        owners, keys = scope.loop.owners, [scope.value(key) for key in view.args[1:]]

        def viewed(image: int) -> int:
            return scope.apply(view.op, take(problem.words, image, owners), *keys)

        canvas = viewed(easel.canvas.value)
        inner = problem.inside(scope.bind("input", (canvas, IMAGE)), viewed(problem.outputs), owners)
        if not 0 < inner.pairs <= 60:
            return []
        tied = Easel(inner, Entry(canvas, 1, INPUT))
        tied.add_pools(TIED)
        painter, wanted, open_, found = Painter(tied), tied.wrong, tied.everything, []
        effort = EFFORT._replace(copies=max(inner.pairs // problem.pairs, 1))
        for _ in range(MAX_RULES):
            rules = painter.rules(wanted, open_, effort) if wanted.any() else []
            if not rules:
                break
            bodies = (tied.close(call("paint", call("clear", GRID), painter.rule(rule))) for rule in rules)
            terms = [call("place", GRID, for_each(variable, members, call("within", view, body))) for body in bodies]
            found += terms
            left = tied.unexplained([Entry(viewed(easel.scope.value(terms[0])), 0, terms[0])], tied.everything)
            wanted, open_ = wanted & left, open_ & left
        return found
