"""Sweeps: cell rules that also read what they have painted in the lines before.

They are fitted with the true outputs standing for what is painted. Each line depends on earlier lines alone, so a fit
that is exact reaches the same outputs when it is repeated from the input.
"""

from kernel.bank.bank import entry
from kernel.dsl.piece import NEIGHBOURS
from kernel.dsl.terms import GRID, INPUT, Term, call, let, literal, name, number, uses, vector
from kernel.dsl.types import DIRECTIONS, IMAGE
from kernel.fit.bitsets import Reading
from kernel.fit.cells import Easel
from kernel.fit.problem import BACKGROUND, FIGURE
from kernel.fit.views import View

LAST = name("last")
NEAR, FAR = 2, 6
"""A rule reads any cell within `NEAR`, and those within `FAR` along a straight or diagonal line."""
_PERIODS = (
    *((call("crop", FIGURE), gap) for gap in (0, 1)),
    (call("bottom", call("panels", GRID, call("colour_of", GRID, literal("lattice")))), 1),
)
"""Boxes whose size, with a gap, may be how far back a rule reads."""


def _earlier(way: tuple[int, int]) -> list[Term]:
    """Images that show, at each cell, something from a line that a sweep going `way` has passed."""
    onward = literal(DIRECTIONS[NEIGHBOURS.index(way)])
    found = [call("move", LAST, call("stride", onward, call("size", box), number(gap))) for box, gap in _PERIODS]
    for y in range(-FAR, FAR + 1):
        for x in range(-FAR, FAR + 1):
            if y * way[0] + x * way[1] <= 0:
                continue
            if (y, x) in NEIGHBOURS:
                back, forth = (literal(DIRECTIONS[NEIGHBOURS.index(step)]) for step in ((-y, -x), (y, x)))
                found += [call("shift", LAST, forth), call("seen", call("strip", LAST, BACKGROUND), back)]
            elif max(abs(y), abs(x)) <= NEAR or not y * x or abs(y) == abs(x):
                found.append(call("move", LAST, vector(y, x)))
    return found


WAYS = [_earlier(way) for way in NEIGHBOURS[:4]]


def _repeated(body: Term) -> Term:
    return call("repeat", INPUT, let(LAST.data, GRID, body)) if uses(body, LAST.data) else body


def swept(easel: Easel, earlier: list[Term]) -> tuple[Easel, View]:
    """A fork of `easel` with the features of one of the `WAYS`, and the view that makes programs of its fits."""
    fork = easel.fork()
    fork.scope = easel.scope.bind(LAST.data, (easel.problem.outputs, IMAGE))
    fork.add([entry(fork.scope, term) for term in earlier], Reading.IMAGE)
    return fork, View(easel.problem, _repeated, 6)
