"""Views: reversible simplifications of a problem, and problems with more examples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kernel.bank.bank import Bank, Entry, entry
from kernel.bank.recipes import Cookbook
from kernel.dsl.arena import take
from kernel.dsl.registry import UNDO
from kernel.dsl.terms import GRID, INPUT, IT, Term, call, for_each, let
from kernel.dsl.types import COLOUR, IMAGE, LAYERS
from kernel.fit.crowd import manageable
from kernel.fit.problem import BACKGROUND, FIGURE, VARIABLES, Problem, backgrounds
from kernel.task import Pair

VIEWS = Cookbook(
    VARIABLES | {"COLOUR": COLOUR, "FIXED": IMAGE},
    """
HUE 5:
    crop(keep(figure, COLOUR))
    crop(keep(figure, colour_of(figure, rare)))
AIM 30:
    heading(input, long_axis)
    heading(crop(figure), <long_axis mass mark>)
    heading(pick(objects(figure, sides), length, most), long_axis)
    heading(top(filter(objects(figure, sides), length, most)), long_axis)
    heading(HUE, <long_axis mass>)
    outward(HUE, input)
    heading(figure, mass)
ROLES 4:
    roles(input, input, FIXED, <by_count by_extent by_appearance>)
FACING 8:
    facing(input, upright(AIM))
COLLAPSED 3:
    coarse(input, input)
    unruled(input, input, colour_of(input, lattice))
    board(input, input, panels(input, colour_of(input, lattice)))
FOCUSED 3:
    focus(input, input, crop(figure))
    focus(input, input, HUE)
    focus(input, input, pick(objects(figure, mixed_corners), area, most))
PARTS 4:
    objects(figure, <mixed_corners corners>)
    objects(blocks(grid, 3), sides)
    panels(input, colour_of(input, lattice))
GROUNDS 5:
    COLOUR
    colour_of(input, <second rim>)
PLAIN_FIGURE 1:
    strip(grid, background)
KEY_COLOUR 8:
    COLOUR
    colour_of(PLAIN_FIGURE, <main rare>)
FIGURES 9:
    strip(PLAIN_FIGURE, KEY_COLOUR)
    keep(PLAIN_FIGURE, KEY_COLOUR)
    blocks(PLAIN_FIGURE, 2)
    place(grid, reject(objects(PLAIN_FIGURE, corners), area, least))
""",
)


class View(NamedTuple):
    problem: Problem
    wrap: Callable[[Term], Term]
    """From a program for `problem` to one for the problem viewed."""
    bits: int


def _unwrapped(term: Term) -> Term:
    return term


class Viewer:
    """The views of a problem. Each restores every training output when undone."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._scope = problem, problem.on(problem.scope.value(INPUT))
        given = {"COLOUR": problem.colours(self._scope.value(INPUT)), "FIXED": self._fixed_colours()}
        self._bank = Bank(self._scope, VIEWS, given, problem.charge)

    def _fixed_colours(self) -> list[Entry]:
        """The colours that keep their names under roles: those in every output, or every input, or just new ones."""
        problem, scope = self._problem, self._scope
        inputs, outputs = (
            [
                set(np.unique(piece.cells).tolist())
                for pair in range(problem.pairs)
                for piece in scope.arena.pieces(image, pair)
            ]
            for image in (scope.value(INPUT), problem.outputs)
        )
        new = set.intersection(*outputs) - set.union(*inputs)
        choices = (set.intersection(*inputs) | set.intersection(*outputs), new | set.intersection(*inputs) & {0})
        return [
            entry(scope, Term("grid", (), (tuple(sorted(colours)) or (255,),)))._replace(bits=2) for colours in choices
        ]

    def simplified(self, pool: str) -> Iterator[View]:
        problem, scope = self._problem, self._scope
        for value, bits, view in self._bank[pool]:
            keys = [scope.value(key) for key in view.args[1:]]
            outputs = scope.apply(view.op, problem.outputs, *keys)
            restored = UNDO[view.op](problem.words, outputs, *keys) == problem.outputs
            if (
                restored
                and value != scope.value(INPUT)
                and problem.shapes([value]).all()
                and self._simpler(view, value, keys)
            ):
                inner = problem.scope.bind("input", (value, IMAGE))
                viewed = replace(problem, scope=inner, outputs=outputs, background=backgrounds(inner)[0])
                yield View(viewed, partial(self._within, view), bits)

    def _simpler(self, view: Term, value: int, keys: list[int]) -> bool:
        """A turn that is the same on all examples, or a grid only a little smaller, gains nothing."""
        if view.op == "facing":
            return len(set(self._scope.arena.spans(keys[0], self._scope.size)[:, 0].tolist())) > 1
        before, after = self._problem.shapes([self._scope.value(INPUT), value]).prod(axis=2).sum(axis=1)
        return view.op == "roles" or bool(after < 0.85 * before)

    def _within(self, view: Term, body: Term) -> Term:
        return self._problem.close(INPUT, call("within", view, body))

    def other_figures(self) -> list[View]:
        """The problem with only a part of its figure, or with an unlikely colour as its background."""
        problem, usual = self._problem, {self._scope.value(FIGURE), self._scope.value(BACKGROUND)}
        others = [replace(problem, figure=one.term) for one in self._bank["FIGURES"] if one.value not in usual]
        others += [replace(problem, background=one.term) for one in self._bank["GROUNDS"] if one.value not in usual]
        return [View(other, _unwrapped, 0) for other in others]

    def parts(self) -> Iterator[View]:
        """One example for each object or panel, if nothing changes outside their boxes."""
        problem, scope = self._problem, self._scope
        for layers in self._bank["PARTS"] if problem.same_shape else ():
            if (
                not manageable(scope, layers, problem.pairs)
                or not scope.arena.spans(layers.value, scope.size)[:, 1].all()
            ):
                continue
            loop = problem.scope.each(IT.data, (layers.value, LAYERS))
            assert loop.loop is not None
            cut = loop.apply("cut", take(problem.words, problem.outputs, loop.loop.owners), loop.value(IT))
            placed = scope.apply("place", problem.outputs, loop.collect((cut, IMAGE))[0])
            restored = scope.apply("overlay", scope.apply("cut", scope.value(INPUT), placed), placed)
            if restored == problem.outputs and loop.size > scope.size:
                inner = loop.bind("input", loop.run(_BOX))
                viewed = problem.inside(inner, loop.apply("at_origin", cut), loop.loop.owners)
                viewed = replace(viewed, background=backgrounds(inner)[0])
                yield View(viewed, partial(self._each, layers.term), layers.bits + 6)

    def _each(self, layers: Term, body: Term) -> Term:
        moved = call("move", let("input", _BOX, body), call("position", IT))
        return self._problem.close(INPUT, call("overlay", GRID, call("place", GRID, for_each(IT.data, layers, moved))))


_BOX = call("at_origin", call("cut", INPUT, IT))


def other_backgrounds(problem: Problem) -> Iterator[View]:
    for background in backgrounds(problem.scope)[1:]:
        yield View(replace(problem, background=background), _unwrapped, 0)


def flipped(problem: Problem, pairs: Sequence[Pair], tests: Sequence[np.ndarray]) -> Iterator[View]:
    """The problem with turned copies of its pairs as extra evidence."""
    for turns in ((np.transpose, np.flipud), (np.fliplr,)):
        more = [*pairs, *(Pair(turn(pair.input), turn(pair.output)) for turn in turns for pair in pairs)]
        larger = Problem.of(problem.scope.arena, more, tests, problem.charge)
        origins = np.concatenate([np.tile(np.arange(len(pairs)), len(turns) + 1), len(pairs) + np.arange(len(tests))])
        yield View(replace(larger, origins=origins), _unwrapped, 0)
